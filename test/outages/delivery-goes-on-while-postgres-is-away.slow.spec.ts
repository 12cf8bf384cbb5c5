import { setTimeout as sleep } from 'node:timers/promises';
import { eventIds, eventually, startHookjet, startReceiver, until } from '../support';

it('known workspaces work through a minute without it, the rest wait, and the log ends up whole', async () => {
  const hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' }, { postgres: {} });
  const [receiver, waiting] = await Promise.all([
    startReceiver({ reply: ['hang', 200] }),
    startReceiver(),
  ]);
  const known = await hookjet.api.createWorkspace({ profile: { retry: { delays: ['300ms'] } } });
  await known.createEndpoint({ url: receiver.url });
  const unloaded = await hookjet.api.createWorkspace();
  await unloaded.createEndpoint({ url: waiting.url });
  // A second API replica knows the other workspace; the process that fans out never has.
  const otherApi = await hookjet.stack.startApp('api');
  await otherApi.api.post('/v1/events', unloaded.event({ type: 'webhook.test' }));
  await hookjet.restart();

  const ids = [(await known.publish()).id];
  await receiver.waitFor(1);
  await hookjet.stack.postgres.kill();
  const minute = sleep(60_000, 'over');
  receiver.release(500);
  await receiver.waitFor(2);
  await until(async () => !(await hookjet.isReady()));

  const early = await otherApi.api.post('/v1/events', unloaded.event());
  expect(early.status).toBe(202);
  do {
    ids.push((await known.publish()).id);
    await receiver.waitFor(ids.length + 1);
  } while ((await Promise.race([minute, sleep(2000)])) !== 'over');
  expect(waiting.requests).toHaveLength(0);
  expect((await hookjet.api.get(`${known.path}/deliveries`)).status).toBe(503);

  await hookjet.stack.postgres.start();
  expect(eventIds(await waiting.waitFor(1))).toEqual([early.body.id]);
  await eventually(async () => {
    const log = (await known.deliveries()).reverse();
    expect(log.map((each) => [each.event_id, each.state, each.attempt_count])).toEqual(
      ids.map((id, index) => [id, 'succeeded', index === 0 ? 2 : 1]),
    );
  });
  expect(eventIds(receiver.requests)).toEqual([ids[0], ...ids]);
  await Promise.all([receiver.close(), waiting.close()]);
}, 180_000);

it('a workspace that only a retry has loaded since a restart works without it too', async () => {
  const hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' }, { postgres: {} });
  const [failing, witness] = await Promise.all([startReceiver({ reply: 500 }), startReceiver()]);
  const retry = { delays: ['500ms'], repeat_last: true, give_up_after: '1h' };
  const workspace = await hookjet.api.createWorkspace({ profile: { retry } });
  const neighbour = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: failing.url });
  await neighbour.createEndpoint({ url: witness.url });
  await workspace.publish();
  await failing.waitFor(1);
  await hookjet.restart();
  await failing.waitFor(failing.requests.length + 2);
  // This shows that fan-out has taken the partition.
  await neighbour.publish();
  await witness.waitFor(1);

  await hookjet.stack.postgres.kill();
  await until(async () => !(await hookjet.isReady()));
  const { id } = await workspace.publish();
  await until(() => eventIds(failing.requests).includes(id));
  await hookjet.close();
});
