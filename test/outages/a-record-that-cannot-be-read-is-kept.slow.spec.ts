import {
  decodeFrame,
  encodeEventsRecord,
  encodeFact,
  encodeFrame,
  encodeHeld,
  encodePack,
  FORMAT_VERSION,
  newStamp,
} from '@hookjet/records';
import type { NatsConnection } from 'nats';
import {
  eventIds,
  eventually,
  type Hookjet,
  type Receiver,
  startHookjet,
  startReceiver,
  succeeded,
  until,
  type Workspace,
} from '../support';

let hookjet: Hookjet;
let nats: NatsConnection;
let receiver: Receiver;

beforeAll(async () => {
  hookjet = await startHookjet(
    { HOOKJET_PARTITIONS: '1' },
    { nats: { config: { max_payload: 1_048_576 } } },
  );
  nats = await hookjet.nats.connect();
});
afterAll(() => nats.close());
beforeEach(async () => void (receiver = await startReceiver()));
afterEach(() => receiver.close());

const store = (subject: string, data: Buffer) =>
  nats.jetstream().publish(`hookjet.${subject}`, data);
const streams = async () => (await nats.jetstreamManager()).streams;
const faults = (kind: string) => hookjet.metric('hookjet_faults_total', { kind });
const newer = (frame: Buffer) => Buffer.concat([Buffer.of(FORMAT_VERSION + 1), frame.subarray(1)]);

/** A workspace with one endpoint, and the records of an event for it. */
async function setUp(fields = {}) {
  const ws = await hookjet.api.createWorkspace();
  const { id } = await ws.createEndpoint({ url: receiver.url, ...fields });
  const [{ workspace, endpoint, revision }] = await hookjet.query(
    `select workspace_uid::float8 as workspace, uid::float8 as endpoint,
       enabled_revision::float8 as revision from endpoints where id = $1`,
    [id],
  );
  const event = (id: string) => ({
    head: { workspace, acceptance: newStamp(), id, type: 't', occurredAt: Date.now() },
    data: Buffer.from('{}'),
    recipients: [],
  });
  const pack = (eventId: string) => {
    const stamp = newStamp();
    const ids = { workspace, endpoint, stamp, acceptance: stamp, eventId };
    const pending = {
      delivery: { ...ids, eventType: 't', bodyKey: 'w' },
      progress: { attempt: 1, step: 0, runStartedAt: Date.now() },
      revision,
      body: Buffer.from(JSON.stringify({ id: eventId })),
    };
    return encodePack({ kind: 'pack', sharedRevision: 0, decisions: [], deliveries: [pending] });
  };
  return { ws, event, pack, queue: `queue.0.${workspace}.${endpoint}` };
}

async function delivered(ws: Workspace) {
  const { id } = await ws.publish();
  await ws.waitForDelivery({ event_id: id, state: 'succeeded' });
  return id;
}

test('a damaged bookmark sends nothing again', async () => {
  const { ws } = await setUp();
  const first = await delivered(ws);
  await hookjet.stop();
  await store('state.fanout.0.bookmark', Buffer.from('damaged'));
  await hookjet.start();
  const second = await delivered(ws);
  expect(eventIds(receiver.requests)).toEqual([first, second]);
  expect(await faults('bad_data')).toBeGreaterThan(0);
});

test('with its spare damaged too, fan-out waits and says so', async () => {
  const { ws } = await setUp();
  const first = await delivered(ws);
  await hookjet.stop();
  const { data } = await (
    await streams()
  ).getMessage('HOOKJET_STATE', { last_by_subj: 'hookjet.state.fanout.0.bookmark' });
  await store('state.fanout.0.bookmark', encodeFrame({ cursor: 7 }));
  await store('state.fanout.0.spare', Buffer.from('damaged'));
  await hookjet.start();
  const { id } = await ws.publish();
  await until(async () => (await faults('bad_data')) > 2);
  expect((await succeeded(hookjet.api.get('/v1/status'))).connections.broker).toBe(true);

  await store('state.fanout.0.bookmark', Buffer.from(data));
  await ws.waitForDelivery({ event_id: id, state: 'succeeded' });
  expect(eventIds(receiver.requests)).toEqual([first, id]);
});

test('bad data of the largest size is set aside whole, and stays when it is retried', async () => {
  const bytes = Buffer.alloc(1_048_576, 'not a record');
  await store('dispatch.0', bytes);
  await until(async () => (await hookjet.api.list('/v1/set-aside')).length === 1);
  expect(await succeeded(hookjet.api.post('/v1/set-aside/retry'))).toEqual({ retried: 0, left: 1 });

  const pieces = [];
  for (const seq of [1, 2]) {
    const { data } = await (await streams()).getMessage('HOOKJET_SET_ASIDE', { seq });
    pieces.push(...decodeFrame(Buffer.from(data)).blobs);
  }
  expect(Buffer.concat(pieces).equals(bytes)).toBe(true);
});

test('what the first release set aside, from any stream, goes when it is retried', async () => {
  const { ws, event, pack } = await setUp();
  const { last_seq: sequence } = (await (await streams()).info('HOOKJET_EVENTS_0')).state;
  const copies = {
    EVENTS_0: encodeEventsRecord({ kind: 'events', events: [event('event')] }),
    HELD: encodeHeld({ event: event('held'), place: [sequence + 1, 0], dueAt: 0 }),
    DISPATCH_0: pack('packed'),
    QUEUE_0: pack('queued'),
  };
  for (const [name, data] of Object.entries(copies)) {
    const origin = {
      stream: `HOOKJET_${name}`,
      sequence: sequence + 1,
      reason: 'r',
      at: Date.now(),
    };
    await store('set_aside', encodeFrame({ kind: 'set_aside', ...origin }, [data]));
  }
  expect(await succeeded(hookjet.api.post('/v1/set-aside/retry'))).toMatchObject({ retried: 4 });
  await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === 4);
  expect(eventIds(receiver.requests).sort()).toEqual(['event', 'held', 'packed', 'queued']);
});

test("a later release's records stay where they are, and the rest goes on", async () => {
  const { ws, event, pack, queue } = await setUp();
  const aside = await hookjet.api.list('/v1/set-aside');
  await hookjet.stop();
  await store('events.0', newer(encodeEventsRecord({ kind: 'events', events: [event('e')] })));
  await store('held.0', newer(encodeHeld({ event: event('h'), place: [1, 0], dueAt: 0 })));
  await store('dispatch.0', newer(pack('p')));
  await store(queue, newer(pack('q')));
  await hookjet.start();

  await delivered(ws);
  await until(async () => (await faults('newer_record')) >= 3);
  await hookjet.restart();
  await delivered(ws);
  await eventually(async () =>
    expect((await succeeded(hookjet.api.get('/v1/status'))).broker.partitions).toMatchObject([
      { unread_events: 3, open_packs: 1, queued: 1 },
    ]),
  );
  expect((await (await streams()).info('HOOKJET_HELD')).state.messages).toBe(1);
  expect(await hookjet.api.list('/v1/set-aside')).toEqual(aside);
  expect(receiver.requests).toHaveLength(2);
});

test("an ordered endpoint waits behind a later release's record", async () => {
  const { ws, pack, queue } = await setUp({ ordered: true });
  await ws.createEndpoint({ url: `${receiver.origin}/unordered` });
  await store(queue, newer(pack('first')));
  await delivered(ws);
  await hookjet.restart();
  await delivered(ws);
  expect(receiver.requests.map(({ target }) => target)).toEqual(['/unordered', '/unordered']);
});

test("the log stops at a later release's fact, while deliveries go on", async () => {
  const { ws } = await setUp();
  const first = await delivered(ws);
  const { seq } = await store(
    'facts.0',
    newer(encodeFact({ kind: 'updates', deliveries: [], endpoints: [] })),
  );
  await ws.publish();
  await receiver.waitFor(2);
  await until(() => hookjet.logs().some(({ msg }) => msg === 'The delivery log is held up'));
  expect((await ws.deliveries()).map((each) => each.event_id)).toEqual([first]);

  await (await streams()).deleteMessage('HOOKJET_FACTS_0', seq);
  await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === 2);
});
