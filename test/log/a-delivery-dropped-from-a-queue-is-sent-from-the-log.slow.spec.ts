import { decodePack, encodeFrame } from '@hookjet/records';
import { eventIds, eventually, startHookjet, startReceiver, succeeded, until } from '../support';

const QUEUE = 'HOOKJET_QUEUE_0';
const NEVER_PAUSED = { pause_after: null };

test('from anywhere in any kind of queue, once, and nothing else is', async () => {
  const up = await startHookjet({ HOOKJET_PARTITIONS: '1' });
  const nats = await up.nats.connect();
  const { streams } = await nats.jetstreamManager();

  /** By endpoint. Those that share a message go with it. */
  const dropped: Record<string, number> = {};

  async function endpointWith(profile: object, fields: object, events: number) {
    let status = 500;
    const accepted: string[] = [];
    const receiver = await startReceiver({
      reply: ({ headers }) => (status === 200 && accepted.push(headers['webhook-id']), status),
    });
    const workspace = await up.api.createWorkspace({ profile });
    const { id } = await workspace.createEndpoint({ url: receiver.url });
    const change = (to: object) => succeeded(up.api.patch(`${workspace.path}/endpoints/${id}`, to));
    if (Object.keys(fields).length > 0) await change(fields);
    const [{ uid, workspace_uid }] = await up.query('select * from endpoints where id = $1', [id]);
    const ids = await workspace.publishMany(events);
    const next_by_subj = `hookjet.queue.0.${workspace_uid}.${uid}`;
    /** The queued message of this event. It throws if there is none. */
    const find = async (event: string) => {
      for (let seq = 1; ; seq++) {
        const query = { seq, next_by_subj };
        const stored = await streams.getMessage(QUEUE, query);
        const { deliveries } = decodePack(Buffer.from(stored.data));
        const found = deliveries.find(({ delivery }) => delivery.eventId === event);
        seq = stored.seq;
        if (found) return { seq, progress: found.progress, size: deliveries.length };
      }
    };
    const drop = async (index: number) => {
      const { seq, progress, size } = await until(() => find(ids[index]));
      await streams.deleteMessage(QUEUE, seq);
      dropped[id] = (dropped[id] ?? 0) + size;
      return progress;
    };
    const recover = () => (status = 200);
    return { id, workspace, workspace_uid, receiver, accepted, ids, change, find, drop, recover };
  }
  const resent = () => {
    const counts: Record<string, number> = {};
    for (const { msg, endpoint, deliveries } of up.logs()) {
      if (/missing from NATS/.test(msg)) counts[endpoint] = (counts[endpoint] ?? 0) + deliveries;
    }
    return counts;
  };

  const retry = { delays: ['500ms'], repeat_last: true, give_up_after: '1h' };
  const [churning, waiting, overdue, suspended, paused, limited, ordered] = await Promise.all([
    endpointWith({ retry, ...NEVER_PAUSED }, {}, 20),
    endpointWith({ retry: { delays: ['1h'] } }, {}, 5),
    endpointWith({ retry: { delays: ['15s', '1h'] } }, {}, 5),
    endpointWith({ retry }, { suspended: true }, 150),
    endpointWith({ retry, pause_after: { failures: 1, probe_interval: '3s' } }, {}, 1),
    endpointWith({ retry }, { rate_limit: 1 }, 200),
    // Longer than what is read ahead, since a delivery in memory is not lost with its message.
    endpointWith({ retry, ...NEVER_PAUSED }, { ordered: true }, 700),
  ]);
  limited.recover();
  await paused.workspace.waitForDelivery({ state: 'failed' });
  paused.ids.push(...(await paused.workspace.publishMany(100)));
  // Another workspace's pack that stays for good, since only a later release can read it.
  const neighbour = await endpointWith({}, {}, 0);
  const laterPack = encodeFrame({}).fill(99, 0, 1);
  await nats.jetstream().publish(`hookjet.dispatch.0.${neighbour.workspace_uid}`, laterPack);

  const [{ dueAt }] = await Promise.all([
    waiting.drop(2),
    overdue.drop(3),
    suspended.drop(0),
    suspended.drop(100),
    paused.drop(90),
    limited.drop(190),
    ordered.drop(690),
  ]);
  await eventually(() => expect(resent()).toEqual(dropped), { timeout: 90_000 });

  const { progress } = await until(() => waiting.find(waiting.ids[2]));
  expect(progress).toMatchObject({ attempt: 2, step: 1, dueAt });
  await overdue.workspace.waitForDelivery(
    { event_id: overdue.ids[3] },
    (it) => it.attempt_count === 2,
  );

  const recovering = [churning, suspended, paused, limited, ordered];
  for (const each of recovering) each.recover();
  await Promise.all([suspended.change({ suspended: false }), limited.change({ rate_limit: null })]);
  for (const { accepted, ids } of recovering) {
    await eventually(() => expect(accepted.toSorted()).toEqual(ids.toSorted()));
  }
  expect(eventIds(waiting.receiver.requests).sort()).toEqual(waiting.ids.toSorted());
  expect(resent()).toEqual(dropped);
  await Promise.all([nats.close(), up.close()]);
}, 180_000);
