import { eventIds, startHookjet, until } from '../support';
import { holdSecondBatch, missingEndpoint } from './missing-endpoints';

test('it skips nothing and makes no second delivery, and the command follows it throughout', async () => {
  const hookjet = await startHookjet({ HOOKJET_PARTITIONS: '2' });
  const all = await Promise.all([1200, 3].map((count) => missingEndpoint(hookjet.api, count)));
  await Promise.all(all.map(({ turnOn }) => turnOn()));
  const hold = await holdSecondBatch(hookjet);

  const command = hookjet.launch([
    'recover',
    '--all-workspaces',
    '--since',
    '1h',
    '--yes',
    '--json',
  ]);
  await hold.reached();
  await until(() => command.stderr.includes('Started'));
  await hookjet.kill();
  await hold.remove();
  await until(() => command.stderr.includes('Trying again'));
  await hookjet.start();

  const { code, stdout, stderr } = await command.result;
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { state: 'completed', done: 1203 }]);
  expect(stderr).toMatch(/^\d+ of 1203 deliveries$/m);
  for (const { ws, receiver, ids } of all) {
    await until(async () => (await ws.counts()).succeeded >= ids.length);
    expect(new Set(eventIds(receiver.requests))).toEqual(new Set(ids));
    expect(await ws.deliveries()).toHaveLength(2 * ids.length);
  }
});
