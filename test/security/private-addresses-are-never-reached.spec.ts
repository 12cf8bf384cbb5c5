import { startHookjet, startReceiver } from '../support';

// 127.0.0.2 and 127.0.0.3 stand for the internet, and 127.0.0.1 for the operator's own network.
let hookjet, inside, outside;

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_ALLOW_NETWORKS: '127.0.0.2/31', HOOKJET_PARTITIONS: '1' });
  inside = await startReceiver();
  outside = await startReceiver({ address: '127.0.0.3' });
});

afterEach(() => expect(inside.connections).toBe(0));

async function publishTo(endpoint, profile = {}) {
  const workspace = await hookjet.api.createWorkspace({ profile });
  await workspace.createEndpoint(endpoint);
  return { workspace, publish: () => workspace.publish() };
}

test.each([
  '127.0.0.1',
  '127.1',
  '2130706433',
  '0177.0.0.1',
  '0x7f.0.0.1',
  '[::ffff:127.0.0.1]',
  'localhost',
  'LOCALHOST.',
  'resolves-inside.test',
])('%s is refused at creation', async (host) => {
  const workspace = await hookjet.api.createWorkspace();
  const url = `http://${host}:${inside.port}/`;
  const { status, body } = await hookjet.api.post(`${workspace.path}/endpoints`, { url });
  expect([status, body.reason]).toEqual([422, 'private_uri']);
});

test('an allowed address is reached, however it is spelt', async () => {
  const spellings = ['2130706435', '0177.0.0.3', '[::ffff:127.0.0.3]'];
  for (const host of spellings) {
    const { workspace, publish } = await publishTo({ url: `http://${host}:${outside.port}/` });
    await publish();
    await workspace.waitForDelivery({ state: 'succeeded' });
  }
  expect(outside.requests).toHaveLength(spellings.length);
});

test('a name that later resolves to loopback is refused when sending', async () => {
  hookjet.resolver.set('turncoat.test', ['127.0.0.3']);
  const { workspace, publish } = await publishTo({ url: `http://turncoat.test:${inside.port}/` });
  hookjet.resolver.set('turncoat.test', ['127.0.0.1']);
  await publish();
  const { attempts } = await workspace.waitForDelivery({ state: 'failed' });
  expect(attempts[0].error_code).toBe('private_uri');
});

test('a token URL goes through the same guard, at creation and when sending', async () => {
  const oauth = {
    token_url: `http://auth.test:${inside.port}/`,
    client_id: 'a',
    client_secret: 'b',
  };
  await expect(publishTo({ url: outside.url, oauth })).rejects.toThrow(/oauth.token_url.*private/);

  hookjet.resolver.set('auth.test', ['127.0.0.3']);
  const { workspace, publish } = await publishTo({ url: outside.url, oauth });
  hookjet.resolver.set('auth.test', ['127.0.0.1']);
  await publish();
  const { attempts } = await workspace.waitForDelivery({ state: 'failed' });
  expect(attempts[0].error_code).toBe('private_uri');
});

test('of two allowed addresses the second is tried, within the first attempt', async () => {
  hookjet.resolver.set('two.test', ['127.0.0.2', '127.0.0.3']);
  const { workspace, publish } = await publishTo({ url: `http://two.test:${outside.port}/` });
  await publish();
  expect((await workspace.waitForDelivery({ state: 'succeeded' })).attempt_count).toBe(1);
});

test.each(['servfail', 'hang'])('DNS that fails (%s) is named, and retried', async (fault) => {
  const name = `${fault}.test`;
  hookjet.resolver.set(name, ['127.0.0.3']);
  const { workspace, publish } = await publishTo(
    { url: `http://${name}:${outside.port}/` },
    { timeout: '1s', retry: { delays: ['200ms'], repeat_last: true, give_up_after: '1h' } },
  );
  hookjet.resolver.set(name, fault);
  await publish();
  await workspace.waitForDelivery({ state: 'failed' });
  hookjet.resolver.set(name, ['127.0.0.3']);
  const { attempts } = await workspace.waitForDelivery({ state: 'succeeded' });
  expect(attempts[0].error_code).toBe('dns_lookup_failed');
});
