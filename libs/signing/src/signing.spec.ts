import { createHmac, createPublicKey, generateKeyPairSync, verify } from 'node:crypto';
import { WebhookVerifier } from '@hookjet/client';
import { ProfileBook } from '@hookjet/profiles';
import { newStamp } from '@hookjet/records';
import { checkSecret, headerNames, newSecret, publicKeyOf, signedHeaders, verifyRequest } from '.';

const custom = {
  suffixed: {
    signature: { content: '{body}|{timestamp_ms}', hash: 'sha512', prefix: '' },
    headers: { 'x-at': 'ms={timestamp_ms};' },
  },
  'one-header': {
    extends: 'faylee',
    headers: {
      'faylee-signature': null,
      'faylee-timestamp': null,
      Sig: 't={timestamp},{signatures}',
    },
    signature: { content: '{attempt}:{timestamp}:{body}', hash: 'sha1' },
  },
  'own-prefix': { secret: { prefix: 'sk_' } },
};
const book = new ProfileBook(new Map(Object.entries(custom)));
const now = 1_800_000_000_999;
const body = Buffer.from('{"text":"é"}');
const delivery = { stamp: newStamp(), endpoint: 5, alias: 77, eventId: 'e1', eventType: 'a.b' };
const sign = (name, keys, more = {}) =>
  signedHeaders({ profile: book.get(name), keys, delivery, attempt: 3, body, now, ...more });
const mac = (key, before, encoding) =>
  createHmac('sha256', key).update(before).update(body).digest(encoding);

const rotating = {
  algorithm: 'hmac',
  secret: 'whsec_bmV3',
  previous: [{ secret: 'whsec_b2xk', expiresAt: now + 1 }],
};

test('standard signs with the decoded secrets, the new one first, until the overlap ends', () => {
  const [current, previous] = ['new', 'old'].map(
    (key) => `v1,${mac(key, 'e1.1800000000.', 'base64')}`,
  );
  expect(sign('standard', rotating)).toEqual({
    'content-type': 'application/json',
    'user-agent': 'Hookjet/1.0',
    'webhook-id': 'e1',
    'webhook-timestamp': '1800000000',
    'webhook-signature': `${current} ${previous}`,
  });
  const ended = { ...rotating, previous: [{ ...rotating.previous[0], expiresAt: now }] };
  expect(sign('standard', ended)['webhook-signature']).toBe(current);
});

test('faylee signs with whole secrets, and its older headers come on top with the current one', () => {
  const [current, previous] = ['whsec_bmV3', 'whsec_b2xk'].map(
    (key) => `v1=${mac(key, '1800000000.', 'hex')}`,
  );
  const headers = {
    'Content-Type': 'application/json',
    'User-Agent': 'Faylee-Webhooks/1.0',
    'Faylee-Webhook-Id': 'e1',
    'Faylee-Delivery-Id': '77',
    'Faylee-Attempt': '3',
    'Faylee-Timestamp': '1800000000',
    'Faylee-Signature': `${current},${previous}`,
  };
  expect(sign('faylee', rotating)).toEqual(headers);
  expect(sign('faylee-legacy', rotating)).toEqual({
    ...headers,
    'X-Faylee-Signature': `t=1800000000,${current}`,
    'X-Faylee-Event': 'a.b',
    'X-Faylee-Delivery': '77',
  });
});

test('replaycore sends one signature', () => {
  expect(sign('replaycore', rotating)).toMatchObject({
    'X-FV-Event': 'a.b',
    'X-FV-Event-Id': 'e1',
    'X-FV-Timestamp': '1800000000',
    'X-FV-Signature': `sha256=${mac('whsec_bmV3', '1800000000.', 'hex')}`,
  });
  expect(headerNames(book.get('replaycore'))).toEqual([
    'content-type',
    'user-agent',
    'x-fv-event',
    'x-fv-event-id',
    'x-fv-timestamp',
    'x-fv-signature',
  ]);
});

test("fellow signs the recipient's own id", () => {
  const keys = { algorithm: 'hmac', secret: 'whsec_bmV3', previous: [] };
  expect(sign('fellow', keys, { delivery: { ...delivery, messageId: 'msg_1' } })).toMatchObject({
    'svix-id': 'msg_1',
    'svix-signature': `v1,${mac('new', 'msg_1.1800000000.', 'base64')}`,
  });
});

test.each([
  ['standard', /^whsec_[A-Za-z0-9+/]{44}$/],
  ['faylee', /^whsec_[A-Za-z0-9]{40}$/],
  ['replaycore', /^whsec_[0-9a-f]{64}$/],
  ['syncwords', /^whsec_[A-Za-z0-9+/]{32}$/],
  ['fellow', /^whsec_[A-Za-z0-9+/]{32}$/],
])('a new %s secret matches %s', (name, format) => {
  expect(newSecret(book.get(name), 'hmac')).toMatch(format);
});

describe('an Ed25519 key', () => {
  const pair = generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' });
  const [seed, point] = [pair.d, pair.x].map((half) => Buffer.from(half, 'base64url'));
  const whsk = (...parts) => `whsk_${Buffer.concat(parts).toString('base64')}`;

  test('signs as v1a, from a seed or from a seed with its public key', () => {
    for (const secret of [whsk(seed), whsk(seed, point)]) {
      expect(checkSecret(book.get('standard'), 'ed25519', secret)).toBeUndefined();
      expect(publicKeyOf(secret)).toBe(`whpk_${point.toString('base64')}`);
      const [version, signature] = sign('standard', { algorithm: 'ed25519', secret, previous: [] })[
        'webhook-signature'
      ].split(',');
      const key = createPublicKey({ key: pair, format: 'jwk' });
      const valid = verify(
        null,
        Buffer.from(`e1.1800000000.${body}`),
        key,
        Buffer.from(signature, 'base64'),
      );
      expect([version, valid]).toEqual(['v1a', true]);
    }
  });

  test('is refused if it is cut short, mismatched or offered as an HMAC secret', () => {
    const check = (algorithm, secret) => checkSecret(book.get('standard'), algorithm, secret);
    expect(check('ed25519', whsk(seed.subarray(1)))).toContain('32 or 64 bytes');
    expect(check('ed25519', whsk(seed, seed))).toContain('does not belong');
    expect(check('hmac', whsk(seed))).toContain('Ed25519');
  });
});

test.each([
  ['standard', 'whsec_c2hvcnQ=', true],
  ['standard', 'c2hvcnQ=', true],
  ['standard', 'whsec_a-b_c-d_a-b_c-d_a-b_c-d_', true],
  ['standard', 'MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw', true],
  ['standard', 'Mf-Q9r8GKYqrTwjUPD8IL_ZIo2LaLaSwxYw', true],
  ['standard', 'wh', false],
  ['standard', 'my-secret1', false],
  ['standard', 'whsec_my-secret1', false],
  ['standard', 'password', false],
  ['standard', 'my-super-secret-webhook-key-2024', false],
  ['standard', 'Correct_Horse_Battery_Staple1', false],
  ['standard', '9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08', false],
  ['standard', '6F9619FF-8B86-D011-B42D-00C04FC964FF', false],
  ['standard', 'whsec_', false],
  ['standard', 'not base64!', false],
  ['faylee', 'any old pass phrase!', true],
  ['faylee', '', false],
  ['faylee', 'whsec_********', false],
  ['faylee', 'line\n', false],
])('under %s the foreign secret %j is usable: %s', (name, secret, usable) => {
  expect(checkSecret(book.get(name), 'hmac', secret) === undefined).toBe(usable);
});

describe.each(['hmac', 'ed25519'])('verifying %s', (algorithm) => {
  test.each(book.names())('under %s accepts our requests and nothing else', (name) => {
    const profile = book.get(name);
    const [secret, old, stranger] = [1, 2, 3].map(() => newSecret(profile, algorithm));
    const headers = sign(name, {
      algorithm,
      secret,
      previous: [{ secret: old, expiresAt: Infinity }],
    });
    const accepts = (key, changes = {}) => {
      const request = { headers, body, now, ...changes };
      const held = algorithm === 'hmac' ? key : publicKeyOf(key);
      return verifyRequest(profile, held, request.headers, request.body, request.now);
    };
    expect([secret, old, stranger].map((key) => accepts(key))).toEqual([
      true,
      name !== 'replaycore',
      false,
    ]);
    expect(accepts(secret, { body: Buffer.from('{}') })).toBe(false);
    expect(accepts(secret, { now: now + 301_000 })).toBe(false);
    expect(accepts(secret, { headers: {} })).toBe(false);
  });

  test.each(book.names())(
    "the SDK knows %s by its name or its author's JSON, and whole",
    (name) => {
      const secret = newSecret(book.get(name), algorithm);
      const headers = sign(name, { algorithm, secret, previous: [] });
      const held = algorithm === 'hmac' ? secret : publicKeyOf(secret);
      for (const profile of [custom[name] ?? name, book.document(name)]) {
        const verifier = new WebhookVerifier({ secret: ` ${held}\n`, profile, now: () => now });
        expect(verifier.verify(body, headers)).toEqual({ text: 'é' });
        expect(verifier.isAuthentic('{}', headers)).toBe(false);
      }
    },
  );
});
