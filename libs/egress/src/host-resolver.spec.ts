import { startResolver } from '../../../test/support/resolver';
import { HostResolver, parseHosts } from './host-resolver';

let dns, resolver;
beforeEach(async () => {
  dns = await startResolver();
  resolver = new HostResolver([dns.address]);
});
afterEach(() => {
  resolver.close();
  return dns.close();
});

test('asks once for many callers, puts IPv4 first, and keeps the answer for its TTL', async () => {
  dns.set('a.test', ['::1', '127.0.0.2'], 60);
  const [first] = await Promise.all([resolver.resolve('a.test', 1), resolver.resolve('a.test', 1)]);
  const all = await (first.all ?? first);
  expect(all).toEqual(['127.0.0.2', '::1']);
  expect(await resolver.resolve('a.test', 1)).toBe(all);
  expect(dns.queries.filter(({ type }) => type === 'A')).toHaveLength(1);
});

test('keeps neither a failure nor an answer without a TTL', async () => {
  dns.set('a.test', 'nxdomain');
  expect(await resolver.resolve('a.test', 1)).toMatchObject({ errorCode: 'dns_lookup_failed' });
  for (const address of ['127.0.0.2', '::1']) {
    dns.set('a.test', [address]);
    expect(await resolver.resolve('a.test', 1)).toEqual([address]);
  }
});

test.each([
  ['AAAA', '127.0.0.2'],
  ['A', '::1'],
])('a late %s answer holds nobody up, and is kept when it comes', async (type, early) => {
  dns.set('a.test', ['127.0.0.2', '::1'], 60);
  const release = dns.hold(type);
  const first = await resolver.resolve('a.test', 1);
  expect([...first]).toEqual([early]);
  release();
  expect(await first.all).toEqual(['127.0.0.2', '::1']);
  expect(await resolver.resolve('a.test', 1)).toEqual(['127.0.0.2', '::1']);
});

test('the families take turns', async () => {
  dns.set('a.test', ['127.0.0.2', '127.0.0.3', '127.0.0.4', '::1']);
  const found = await resolver.resolve('a.test', 1);
  expect(await (found.all ?? found)).toEqual(['127.0.0.2', '::1', '127.0.0.3', '127.0.0.4']);
});

test('names that hang do not hold up another', async () => {
  let answered = 0;
  for (let n = 0; n < 500; n += 1) {
    dns.set(`slow${n}.test`, 'hang');
    void resolver.resolve(`slow${n}.test`, 1).then(() => (answered += 1));
  }
  expect(await resolver.resolve('a.test', 1)).toEqual(['127.0.0.1']);
  expect(answered).toBe(0);
});

test("a name at the back of one workspace's line is looked up at once for another", async () => {
  const slow = Array.from({ length: 1000 }, (_, n) => `slow${n}.test`);
  for (const name of slow) dns.set(name, 'hang');
  for (const name of slow.toSpliced(500, 0, 'a.test')) void resolver.resolve(name, 1);
  const answer = resolver.resolve('a.test', 2);
  expect(await answer).toEqual(['127.0.0.1']);
  const names = dns.queries.filter(({ type }) => type === 'A').map(({ name }) => name);
  expect(names.slice(0, 49)).toContain('a.test');
});

test('a burst of 2,000 names is answered in full', async () => {
  const names = Array.from({ length: 2000 }, (_, n) => `host${n}.test`);
  const answers = await Promise.all(names.map((name) => resolver.resolve(name, 1)));
  expect(answers).toEqual(names.map(() => ['127.0.0.1']));
  expect(dns.queries.filter(({ type }) => type === 'A')).toHaveLength(2000);
});

test('reads a hosts file', () => {
  expect([...parseHosts('# 127.0.0.9 x\n127.0.0.2\tA.test b # c\r\n\n::1 b')]).toEqual([
    ['a.test', ['127.0.0.2']],
    ['b', ['127.0.0.2', '::1']],
  ]);
});
