import { createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { VerificationError, WebhookVerifier } from '../index';

const [secret, other] = ['a', 'b'].map((letter) => `whsec_${letter.repeat(32)}`);
const now = 1_800_000_000_000;
const body = '{"type":"a.b","data":{"text":"é $& {id}"}}';
const headers = {
  'webhook-id': 'e{timestamp}',
  'webhook-timestamp': String(now / 1000),
  'webhook-signature': new Webhook(secret).sign('e{timestamp}', new Date(now), body),
};

const verifierWith = (options = {}) => new WebhookVerifier({ secret, now: () => now, ...options });

function verdictOn(changes, options = {}) {
  try {
    verifierWith(options).verify(body, { ...headers, ...changes });
    return 'accepted';
  } catch (error) {
    expect(error).toBeInstanceOf(VerificationError);
    return error.code;
  }
}

it('takes the body and headers in the forms that servers give them', () => {
  const shouted = Object.entries(headers).map(([name, value]) => [name.toUpperCase(), [value]]);
  const bytes = new TextEncoder().encode(body);
  for (const raw of [body, Buffer.from(body), bytes, bytes.buffer]) {
    for (const given of [headers, new Headers(headers), Object.fromEntries(shouted)]) {
      expect(verifierWith().verify(raw, given)).toEqual(JSON.parse(body));
    }
  }
});

it('accepts any one of several signatures, under any one of several secrets', () => {
  const both = `v1,AAAA v2,unknown ${headers['webhook-signature']}`;
  expect(verdictOn({ 'webhook-signature': both }, { secret: [other, secret] })).toBe('accepted');
  expect(verdictOn({ 'webhook-signature': both }, { secret: other })).toBe('BAD_SIGNATURE');
});

it.each([
  [{ 'webhook-id': undefined }, 'MISSING_HEADER'],
  [{ 'webhook-timestamp': '' }, 'MISSING_HEADER'],
  [{ 'webhook-signature': undefined }, 'MISSING_HEADER'],
  [{ 'webhook-id': 'e2' }, 'BAD_SIGNATURE'],
  [{ 'webhook-timestamp': '1800000001' }, 'BAD_SIGNATURE'],
  [{ 'webhook-signature': 'v1,' }, 'BAD_SIGNATURE'],
  [{ 'webhook-signature': `${headers['webhook-signature']}A` }, 'BAD_SIGNATURE'],
  [{ 'webhook-signature': headers['webhook-signature'].replace('v1', 'v2') }, 'BAD_SIGNATURE'],
])('refuses %j as %s', (changes, code) => {
  expect(verdictOn(changes)).toBe(code);
});

it.each([
  [300_000, undefined, 'accepted'],
  [300_001, undefined, 'STALE_TIMESTAMP'],
  [-300_001, undefined, 'STALE_TIMESTAMP'],
  [11_000, 10_000, 'STALE_TIMESTAMP'],
  [1e9, Infinity, 'accepted'],
])('after %d ms, with a tolerance of %s, the verdict is %s', (age, tolerance, verdict) => {
  expect(verdictOn({}, { tolerance, now: () => now + age })).toBe(verdict);
});

it('keeps the spaces of a text secret that has its own, and reads hex in either case', () => {
  const mac = createHmac('sha256', ' words ')
    .update(`${now / 1000}.${body}`)
    .digest('hex');
  const signed = {
    'x-fv-timestamp': String(now / 1000),
    'x-fv-signature': `sha256=${mac.toUpperCase()}`,
  };
  expect(verdictOn(signed, { secret: ' words ', profile: 'replaycore' })).toBe('accepted');
});

it.each([
  [{ secret: undefined }, 'secret: is required'],
  [{ secret: [] }, 'secret: is required'],
  [{ secret: ' ', profile: 'faylee' }, 'secret: is required'],
  [{ secret: 'whsec_' }, 'is not in base64'],
  [{ secret: 'whpk_AAAA' }, 'the base64 of 32 bytes'],
  [{ secret: 'whsk_AAAA' }, 'is a private key'],
  [{ profile: 'mine' }, '"mine" is not one of standard'],
  [{ profile: { signature: { hash: 'md5' } } }, 'signature.hash: must be one of'],
  [{ profile: { signature: { content: '{id}' } } }, 'must hold {body} exactly once'],
  [{ profile: { headers: { 'Webhook-Id': null } } }, 'none carries {id}'],
  [{ tolerance: 300 }, 'tolerance: must be a number of milliseconds'],
])('cannot be made with %j', (options, message) => {
  expect(() => verifierWith(options)).toThrow(message);
});

it('says so when the body has already been parsed', () => {
  expect(() => verifierWith().verify(JSON.parse(body), headers)).toThrow('before any JSON parser');
});
