import { startHookjet, startReceiver, until } from '../support';
import { createSmallDisk } from '../support/small-disk';

it('Postgres answers but stores nothing: not ready, yet delivering, and the log catches up', async () => {
  const disk = await createSmallDisk(200_000_000);
  const up = await startHookjet({ HOOKJET_PARTITIONS: '1' }, { postgres: { disk } });
  const receiver = await startReceiver();
  const workspace = await up.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  await workspace.publish();
  await workspace.waitForDelivery({ state: 'succeeded' });

  await disk.fill();
  await workspace.publishMany(100, () => ({ data: { text: 'x'.repeat(1000) } }));
  await until(() => receiver.requests.length === 101);
  await until(async () => (await up.ops('/readyz')).body.not_ready.includes('postgres'));
  expect(await up.query('select 1')).toHaveLength(1);

  disk.free();
  await until(async () => (await workspace.deliveries({ state: 'succeeded' })).length === 101);
  await until(() => up.isReady());
  await up.close();
});
