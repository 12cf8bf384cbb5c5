import { setTimeout as sleep } from 'node:timers/promises';
import { eventIds, eventually, startHookjet, startReceiver, succeeded, until } from '../support';

async function engineWithRetryWaiting(delay = '10s') {
  const hookjet = await startHookjet();
  const receiver = await startReceiver({ reply: [500, 200] });
  const workspace = await hookjet.api.createWorkspace({ profile: { retry: { delays: [delay] } } });
  await workspace.createEndpoint({ url: receiver.url });
  const { id } = await workspace.publish();
  await workspace.waitForDelivery({ state: 'failed' });
  return { hookjet, receiver, workspace, id };
}

it.concurrent(
  'after a minute away, with no restart and nothing lost',
  async () => {
    const { hookjet, receiver, workspace, id } = await engineWithRetryWaiting();
    await hookjet.nats.kill();
    const minute = sleep(60_000);

    await until(async () => !(await hookjet.isReady()));
    const refused = await hookjet.api.post('/v1/events', workspace.event());
    expect(refused.status).toBe(503);
    expect(Number(refused.headers['retry-after'])).toBeGreaterThan(0);
    expect((await hookjet.ops('/healthz')).status).toBe(200);

    await minute;
    await hookjet.nats.start();
    await until(() => hookjet.isReady());
    const later = await workspace.publish();
    await eventually(async () =>
      expect(await workspace.deliveries({ state: 'succeeded' })).toHaveLength(2),
    );
    expect(new Set(eventIds(receiver.requests))).toEqual(new Set([id, later.id]));
    expect(await hookjet.metric('hookjet_streams_lost_total')).toBe(0);
    await receiver.close();
  },
  180_000,
);

it.concurrent(
  'after it comes back empty, with the loss reported loudly and recoverable',
  async () => {
    const { hookjet, receiver, workspace, id: lostId } = await engineWithRetryWaiting('1h');
    await hookjet.nats.kill();
    await hookjet.nats.wipe();
    await hookjet.nats.start();

    await until(() => hookjet.metric('hookjet_streams_lost_total'));
    await until(() => hookjet.isReady());
    expect(hookjet.logs()).toContainEqual(
      expect.objectContaining({ level: 'error', msg: expect.stringContaining('DATA LOST') }),
    );
    // The leases were lost too, and a request that is open when its lease ends is repeated.
    const partitions = await hookjet.metric('hookjet_partitions');
    await eventually(() => {
      const ended = hookjet.logs().filter(({ msg }) => msg === 'lost a lease');
      expect(ended.length).toBeGreaterThanOrEqual(2 * partitions + 1);
    });
    const { id } = await workspace.publish();
    await workspace.waitForDelivery({ event_id: id, state: 'succeeded' });

    const lost = await workspace.waitForDelivery({ state: 'dead' });
    expect(lost).toMatchObject({ event_id: lostId, dead_reason: 'lost', next_attempt_at: null });
    const recover = `${workspace.path}/endpoints/${lost.endpoint_id}/recover`;
    await succeeded(hookjet.api.post(recover, { since: lost.created_at }));
    await workspace.waitForDelivery({ event_id: lostId, state: 'succeeded' });
    expect(eventIds(receiver.requests)).toEqual([lostId, id, lostId]);
    await receiver.close();
  },
);

it.concurrent(
  'after it is emptied while Hookjet is stopped, with no pause left showing',
  async () => {
    const hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' });
    const receiver = await startReceiver({ reply: 500 });
    const workspace = await hookjet.api.createWorkspace({
      profile: { retry: { delays: ['1h'] }, pause_after: { failures: 2, probe_interval: '1h' } },
    });
    // The endpoint's marker then lies further on than the new stream will reach.
    for (let n = 0; n < 20; n++) await workspace.publish();
    const endpoint = await workspace.createEndpoint({ url: receiver.url });
    const blockedBy = async () => (await workspace.endpoint(endpoint.id)).blocked_by;
    await workspace.publishMany(3);
    await until(async () => (await blockedBy()) === 'paused');

    await hookjet.stop();
    await hookjet.nats.kill();
    await hookjet.nats.wipe();
    await hookjet.nats.start();
    receiver.replyWith(200);
    await hookjet.start();

    const { id } = await workspace.publish();
    await workspace.waitForDelivery({ event_id: id, state: 'succeeded' });
    await eventually(async () => {
      expect(await workspace.deliveries({ state: 'dead' })).toHaveLength(3);
      expect(hookjet.logs()).toContainEqual(
        expect.objectContaining({ level: 'error', deliveries: 3 }),
      );
      expect(await blockedBy()).toBeNull();
    });
  },
);
