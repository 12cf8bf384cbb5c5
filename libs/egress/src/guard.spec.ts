import { AddressRules } from './address-rules';
import { Guard } from './guard';
import { failure } from './outcome';

const NAMES = {
  'public.test': ['8.8.8.8'],
  'mixed.test': ['8.8.8.8', '10.0.0.1'],
  'app.internal': ['10.0.0.1'],
  'public.internal': ['8.8.8.8'],
  app: ['10.0.0.1'],
};
const RULES = { httpsOnly: true, maxLength: 40, requireDot: true, forbiddenSuffixes: ['internal'] };

const guardAllowing = (...networks) =>
  new Guard(new AddressRules(networks), {
    resolve: async (name) => NAMES[name] ?? failure('dns_lookup_failed', 'unknown'),
  });

async function verdict(url, ...networks) {
  const checked = await guardAllowing(...networks).checkUrl(url, RULES);
  return 'fault' in checked ? checked.fault.code : 'accepted';
}

test.each([
  ['https://public.test/', 'accepted'],
  ['https://not-yet.test/', 'accepted'],
  ['https://notinternal.test/', 'accepted'],
  ['https://[2606:4700::1111]/', 'accepted'],
  ['https://public.test/'.padEnd(40, 'a'), 'accepted'],
  ['https://public.test/'.padEnd(41, 'a'), 'url_too_long'],
  ['http://public.test/', 'https_required'],
  ['https://mixed.test/', 'private_uri'],
  ['https://0xa.1/', 'private_uri'],
  ['https://a.LOCALHOST./', 'private_uri'],
  ['https://public.INTERNAL./', 'forbidden_host'],
  ['https://not-yet.internal/', 'forbidden_host'],
  ['https://nodot./', 'forbidden_host'],
])('%s is %s', async (url, expected) => {
  expect(await verdict(url)).toBe(expected);
});

test('an allowed network lifts the address and host-name rules, but not HTTPS', async () => {
  expect(await verdict('https://app.internal/', '10.0.0.0/8')).toBe('accepted');
  expect(await verdict('https://app/', '10.0.0.0/8')).toBe('accepted');
  expect(await verdict('https://public.internal/', '10.0.0.0/8')).toBe('forbidden_host');
  expect(await verdict('http://app.internal/', '10.0.0.0/8')).toBe('https_required');
});

test('localhost is whichever loopback addresses are allowed', async () => {
  expect(await guardAllowing('127.0.0.0/8').addressesOf('localhost')).toEqual(['127.0.0.1']);
});

test('a secret travels without TLS only inside the allowed networks', async () => {
  const guard = guardAllowing('10.0.0.0/8');
  const rules = { ...RULES, httpsOnly: false, confidential: true };
  for (const host of ['public.test', 'mixed.test', 'not-yet.test']) {
    expect(await guard.checkUrl(`http://${host}/`, rules)).toMatchObject({
      fault: { code: 'https_required' },
    });
    expect(await guard.checkUrl(`https://${host}/`, rules)).toHaveProperty('url');
    expect(await guard.allowedAddressesOf(host)).toHaveProperty('errorCode');
  }
  expect(await guard.checkUrl('http://app.internal/', rules)).toHaveProperty('url');
  expect(await guard.allowedAddressesOf('app.internal')).toEqual(['10.0.0.1']);
});
