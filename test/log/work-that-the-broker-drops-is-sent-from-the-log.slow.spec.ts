import { eventually, startReceiver, startStack } from '../support';

test('a pack that NATS loses is sent once, and one that only waits is left alone', async () => {
  const stack = await startStack({ HOOKJET_PARTITIONS: '2' });
  const receiver = await startReceiver();
  await stack.migrate();
  const [{ api }] = await Promise.all([stack.startApp('api'), stack.startApp('fanout')]);
  const nats = await stack.nats.connect();
  const { streams } = await nats.jetstreamManager();
  const packsIn = async (partition: number) =>
    (await streams.info(`HOOKJET_DISPATCH_${partition}`)).state.messages;
  const workspaceIn = async (partition: number) => {
    for (;;) {
      const ws = await api.createWorkspace();
      const [{ uid }] = await stack.query('select uid from workspaces where id = $1', [ws.id]);
      if (Number(uid) % 2 !== partition) continue;
      await ws.createEndpoint({ url: receiver.url });
      return ws;
    }
  };

  // With no delivery app, packs stay where fan-out put them.
  const [robbed, waiting] = [await workspaceIn(0), await workspaceIn(1)];
  await waiting.publish({ id: 'waits' });
  await waiting.waitForDelivery({ state: 'pending' });
  await robbed.publish({ id: 'dropped' });
  const { id } = await robbed.waitForDelivery({ state: 'pending' });
  await streams.purge('HOOKJET_DISPATCH_0');
  await eventually(async () => expect(await packsIn(0)).toBe(1), { timeout: 60_000 });
  expect(await packsIn(1)).toBe(1);

  await stack.startApp('delivery');
  expect(await robbed.waitForDelivery({ state: 'succeeded' })).toMatchObject({
    id,
    attempt_count: 1,
  });
  await waiting.waitForDelivery({ state: 'succeeded' });
  const received = receiver.requests.map(({ headers }) => headers['webhook-id']);
  expect(received.sort()).toEqual(['dropped', 'waits']);
  await Promise.all([nats.close(), receiver.close()]);
});
