import { startReceiver, startStack, succeeded, until } from '../support';
import { BUILD_TIMEOUT_MS, buildFirstRelease } from '../support/first-release';

let main: string;

beforeAll(async () => ({ main } = await buildFirstRelease()), BUILD_TIMEOUT_MS);

test('its events, usage and backlog are found after the upgrade', async () => {
  const stack = await startStack({ HOOKJET_PARTITIONS: '1' });
  const receiver = await startReceiver({ reply: ({ target }) => (target === '/bad' ? 500 : 200) });
  const old = await stack.startApp('up', {}, { main });
  const ws = await old.api.createWorkspace({
    name: 'Acme',
    profile: { retry: { delays: ['1h'] } },
  });
  await ws.createEndpoint({ url: receiver.url });
  const bad = await ws.createEndpoint({ url: `${receiver.origin}/bad` });
  const { id } = await ws.publish({ reference: 'order-1' });
  await until(async () => (await ws.deliveries({ state: 'succeeded,failed' })).length === 2);
  await old.stop();

  const { api } = await stack.startApp('up');
  expect(await api.list('/v1/events', { id, reference: 'order-1' })).toMatchObject([
    { workspace: ws.id },
  ]);
  expect(await api.list('/v1/usage', { since: '2025-01-01' })).toMatchObject([
    { workspace: ws.id, events: 1, deliveries: 2, attempts: 2, succeeded: 1, dead: 0 },
  ]);
  expect(await api.list('/v1/endpoints', { host: '127.0.0.1' })).toMatchObject([
    { id: bad.id, waiting: 1 },
    { waiting: 0 },
  ]);
  const { data, backlog } = await succeeded(api.get('/v1/console/overview?period=7d'));
  expect(backlog).toEqual({ pending: 0, retrying: 1 });
  expect(data.filter(({ events }) => events > 0)).toMatchObject([{ succeeded: 1, failed: 1 }]);
  expect((await succeeded(api.get('/v1/console/search?q=cme'))).workspaces).toHaveLength(1);
  await stack.close();
});
