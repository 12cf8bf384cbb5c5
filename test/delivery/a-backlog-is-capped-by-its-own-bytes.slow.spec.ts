import { eventually, startHookjet, startReceiver, succeeded, until } from '../support';

test("after a restart, a backlog counts its own bytes and not its neighbour's", async () => {
  const hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1', HOOKJET_BACKLOG_MAX_BYTES: '2MB' });
  const receiver = await startReceiver({ reply: 500 });
  const queued = async () =>
    (await succeeded(hookjet.api.get('/v1/status'))).broker.partitions[0].queued;
  const failingWorkspace = async () => {
    const ws = await hookjet.api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
    await ws.createEndpoint({ url: receiver.url, ordered: true });
    return ws;
  };
  const big = () => ({ data: { text: 'x'.repeat(600_000) } });
  const [small, large, alsoLarge] = await Promise.all([1, 2, 3].map(failingWorkspace));
  await small.publishMany(100);
  await large.publishMany(3, big);
  await alsoLarge.publishMany(3, big);
  await until(async () => (await queued()) === 106);

  await hookjet.restart();
  await small.publishMany(5);
  await eventually(async () => expect(await queued()).toBe(111), { timeout: 15_000 });
  expect(await small.deliveries({ state: 'dead' })).toEqual([]);

  await large.publishMany(2, big);
  await large.waitForDelivery({ state: 'dead' }, (each) => each.dead_reason === 'backlog_full');
  await receiver.close();
});
