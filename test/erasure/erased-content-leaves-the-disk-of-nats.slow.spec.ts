import { setTimeout as sleep } from 'node:timers/promises';
import { encodeEventsRecord, encodeFrame } from '@hookjet/records';
import {
  eventIds,
  eventually,
  type Hookjet,
  startHookjet,
  startReceiver,
  succeeded,
  uniqueName,
  until,
  type Workspace,
} from '../support';
import { tablesHolding } from '../support/dump';
import { filesHolding } from '../support/nats-files';
import { erase, eventsOf, logged, suspend } from './jobs';

const env = {
  HOOKJET_PARTITIONS: '1',
  HOOKJET_RETENTION_INTERVAL: '100ms',
  HOOKJET_IDEMPOTENCY_WINDOW: '1s',
};
const event_types = [
  { name: 'thing.happened', description: 'It did.' },
  { name: 'thing.held', description: 'It waits.', collapse_window: '1h' },
];

let hookjet: Hookjet;
let marker: string;
beforeEach(() => void (marker = uniqueName('marker')));
afterEach(() => hookjet.close());

async function streamsHolding(text: string): Promise<string[]> {
  const files = await filesHolding(hookjet.nats, text);
  return [...new Set(files.map((file) => file.replace(/.*HOOKJET_(\w+?)(_0)?\/\S+/, '$1')))].sort();
}

/** Scrubbing begins minutes after an erasure, when any attempt must have ended. */
async function anHourPasses(): Promise<void> {
  for (const table of ['erased_events', 'deleted_workspaces']) {
    await hookjet.query(`update ${table} set erased_at = erased_at - 3600000`);
  }
}

const unscrubbedSeconds = () => hookjet.metric('hookjet_unscrubbed_seconds');

async function scrubbed(): Promise<void> {
  await eventually(async () => expect(await unscrubbedSeconds()).toBeGreaterThan(0));
  await anHourPasses();
  await until(async () => (await unscrubbedSeconds()) === 0);
  expect(await filesHolding(hookjet.nats, marker)).toEqual([]);
  expect(await tablesHolding(hookjet, marker)).toEqual([]);
  expect(await hookjet.metric('hookjet_faults_total')).toBe(0);
}

/** It repeats what it gets, at such length that the fact is deflated. */
const startEcho = () => startReceiver({ reply: ({ text }) => ({ body: text.padEnd(600, '.') }) });

async function workspaceAt(url: string, endpoint = {}): Promise<Workspace> {
  const workspace = await hookjet.api.createWorkspace({ profile: { event_types } });
  await workspace.createEndpoint({ url, ...endpoint });
  return workspace;
}

/** In one request, so that they share their messages. */
const publishTogether = (...events: object[]) =>
  succeeded(hookjet.api.post('/v1/events/batch', { events }));

async function logOf(workspace: Workspace) {
  const ids = (await workspace.deliveries()).map(({ id }) => id);
  return Promise.all(ids.map((id) => workspace.delivery(id)));
}

/** The streams must still have all of it. */
async function expectLogToComeBack(workspace: Workspace): Promise<void> {
  const before = await logOf(workspace);
  await hookjet.query(
    'delete from log_deliveries; delete from log_contents; delete from log_bodies',
  );
  expect((await hookjet.stack.run(['rebuild-log'])).code).toBe(0);
  expect(await logOf(workspace)).toEqual(before);
  expect(await tablesHolding(hookjet, marker)).toEqual([]);
}

async function setAsideEventOf(id: string): Promise<void> {
  const [{ workspace, acceptance }] = await hookjet.query(
    `select workspace_uid::float8 as workspace, replace(acceptance::text, '-', '') as acceptance
     from log_events where id = $1`,
    [id],
  );
  const head = { workspace, acceptance, id, type: 'thing.happened', occurredAt: 0 };
  const events = [{ head, data: Buffer.from(JSON.stringify({ marker })), recipients: [] }];
  const origin = { kind: 'set_aside', stream: 'HOOKJET_EVENTS_0', sequence: 1, reason: '', at: 1 };
  const connection = await hookjet.nats.connect();
  const copy = encodeFrame(origin, [encodeEventsRecord({ kind: 'events', events })]);
  await connection.request('hookjet.set_aside', copy).finally(() => connection.close());
}

test("an erased event's, wherever it is, and the events beside it lose nothing", async () => {
  hookjet = await startHookjet(env);
  const [echo, later] = [await startEcho(), await startReceiver()];
  const workspace = await workspaceAt(echo.url);
  const paused = await workspace.createEndpoint({ url: later.url, suspended: true });
  const other = await workspaceAt(echo.url);
  const secret = { reference: 'ann', data: { marker } };
  await publishTogether(
    other.event({ data: { n: 1 } }),
    workspace.event(secret),
    workspace.event({ data: { n: 2 } }),
    workspace.event({ ...secret, type: 'thing.held', collapse_key: 'k' }),
  );
  await logged(workspace, 2, 'succeeded');
  await until(async () => (await eventsOf(workspace)).length === 3);
  const sent = (await logOf(workspace)).find(
    ({ state, body }) => state === 'succeeded' && body.includes(marker),
  );
  await succeeded(hookjet.api.post(`${workspace.path}/deliveries/${sent.id}/redeliver`));
  await logged(workspace, 3, 'succeeded');
  await setAsideEventOf(sent.event_id);
  expect(await streamsHolding(marker)).toEqual(
    expect.arrayContaining(['EVENTS', 'FACTS', 'FACTS (deflated)', 'HELD', 'QUEUE', 'SET_ASIDE']),
  );
  expect(await tablesHolding(hookjet, marker)).not.toEqual([]);

  await erase(workspace, { reference: 'ann' });
  await scrubbed();

  await succeeded(
    hookjet.api.patch(`${workspace.path}/endpoints/${paused.id}`, { suspended: false }),
  );
  await logged(workspace, 4, 'succeeded');
  expect(later.requests.map(({ text }) => JSON.parse(text).data)).toEqual([{ n: 2 }]);
  await expectLogToComeBack(other);
  await logged(workspace, 4, 'succeeded');
});

test('and the keys in its message are still known, also after a restart of NATS', async () => {
  hookjet = await startHookjet({ ...env, HOOKJET_IDEMPOTENCY_WINDOW: '1h' });
  const workspace = await workspaceAt((await startEcho()).url);
  const erased = workspace.event({ id: 'erased', data: { marker } });
  const beside = workspace.event({ idempotency_key: 'beside' });
  const { results } = await publishTogether(erased, beside);
  await logged(workspace, 2, 'succeeded');
  await erase(workspace, { event_ids: ['erased'] });
  await anHourPasses();
  await until(async () => !(await streamsHolding(marker)).includes('EVENTS'));

  await hookjet.nats.stop();
  await hookjet.nats.start();
  const events = [erased, beside, { ...beside, data: { other: true } }];
  const again = await until(
    async () => (await hookjet.api.post('/v1/events/batch', { events })).body.results,
  );
  expect(again).toMatchObject([
    ...results.map(({ id }) => ({ id, duplicate: true })),
    { error: { code: 'EVENT_ID_CONFLICT' } },
  ]);
});

test("a deleted workspace's, also from files that others' waiting deliveries keep", async () => {
  hookjet = await startHookjet(env);
  const [echo, later] = [await startEcho(), await startReceiver()];
  const failing = await startReceiver({ reply: 500 });
  const doomed = await workspaceAt(echo.url, { ordered: true });
  const waiting = await workspaceAt(later.url);
  const retrying = await hookjet.api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  await retrying.createEndpoint({ url: failing.url });
  await suspend(waiting, true);
  await retrying.publish();
  await logged(retrying, 1, 'failed');
  const ids = await waiting.publishMany(300, () => ({ data: { text: 'x'.repeat(1000) } }));
  // An ordered endpoint's delivery goes through the queue, and is acked there.
  const { results } = await publishTogether(doomed.event({ data: { marker } }), waiting.event());
  await logged(doomed, 1, 'succeeded');
  await suspend(doomed, true);
  await doomed.publish({ data: { marker } });
  await logged(doomed, 1, 'pending');
  expect(await streamsHolding(marker)).toEqual(
    expect.arrayContaining(['EVENTS', 'FACTS (deflated)', 'QUEUE']),
  );
  expect(await tablesHolding(hookjet, marker)).not.toEqual([]);

  await succeeded(hookjet.api.delete(doomed.path));
  await scrubbed();

  expect([later.requests.length, failing.requests.length]).toEqual([0, 1]);
  await suspend(waiting, false);
  await logged(waiting, 301, 'succeeded');
  expect(eventIds(later.requests).sort()).toEqual([...ids, results[1].id].sort());
  await expectLogToComeBack(retrying);
  expect(await waiting.deliveries({ state: 'succeeded' })).toHaveLength(301);
  expect(failing.requests).toHaveLength(1);
});

test('and what was trimmed before it was erased, which stays in the first file', async () => {
  hookjet = await startHookjet(env);
  const workspace = await workspaceAt((await startEcho()).url);
  const { id } = await workspace.publish({ data: { marker } });
  await logged(workspace, 1, 'succeeded');
  const connection = await hookjet.nats.connect();
  const { streams } = await connection.jetstreamManager();
  const ends = [];
  for (const name of ['HOOKJET_EVENTS_0', 'HOOKJET_FACTS_0']) {
    ends.push([name, (await streams.info(name)).state.last_seq]);
  }
  const other = await workspaceAt((await startEcho()).url);
  await other.publish({ data: { n: 1 } });
  await logged(other, 1, 'succeeded');
  for (const [name, end] of ends) await streams.purge(name, { seq: end + 1 });
  await connection.close();
  expect(await streamsHolding(marker)).toEqual(
    expect.arrayContaining(['EVENTS', 'FACTS (deflated)']),
  );

  await erase(workspace, { event_ids: [id] });
  await scrubbed();
  await expectLogToComeBack(other);
});

test('and what was stored again for an earlier erasure, and has since left the log', async () => {
  hookjet = await startHookjet({ ...env, HOOKJET_HISTORY: '1d' });
  const workspace = await hookjet.api.createWorkspace({ profile: { log_retention: '1s' } });
  await workspace.createEndpoint({ url: (await startEcho()).url });
  const second = uniqueName('second');
  await publishTogether(
    workspace.event({ reference: 'ann', data: { marker } }),
    workspace.event({ reference: 'bob', data: { second } }),
  );
  await until(async () => (await workspace.counts()).succeeded === 2);
  await erase(workspace, { reference: 'ann' });
  await scrubbed();
  await until(async () => (await eventsOf(workspace)).length === 0);

  marker = second;
  expect(await streamsHolding(marker)).toContain('EVENTS');
  expect(await erase(workspace, { reference: 'bob' })).toMatchObject({ done: 1 });
  await scrubbed();
});

test("also from the files of an ordered endpoint's backlog, which keeps its order", async () => {
  hookjet = await startHookjet(env);
  const [echo, receiver] = [await startEcho(), await startReceiver({ reply: 500 })];
  const stuck = await hookjet.api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  await stuck.createEndpoint({ url: receiver.url, ordered: true });
  const finished = await workspaceAt(echo.url, { ordered: true });
  // So much that NATS does not compact their file by itself.
  const ids = await stuck.publishMany(300, () => ({ data: { text: 'x'.repeat(1000) } }));
  const { id } = await finished.publish({ data: { marker } });
  await logged(finished, 1, 'succeeded');
  const head = await stuck.waitForDelivery({ state: 'failed' });
  expect(await streamsHolding(marker)).toContain('QUEUE');

  await erase(finished, { event_ids: [id] });
  let isScrubbed = false;
  const goOnPublishing = async () => {
    while (!isScrubbed) ids.push((await sleep(50, await stuck.publish())).id);
  };
  await Promise.all([scrubbed().finally(() => (isScrubbed = true)), goOnPublishing()]);

  expect(receiver.requests).toHaveLength(1);
  receiver.replyWith(200);
  await succeeded(hookjet.api.post(`${stuck.path}/deliveries/${head.id}/retry`));
  await until(async () => (await stuck.counts()).succeeded === ids.length);
  expect(eventIds(receiver.requests)).toEqual([ids[0], ...ids]);
  expect((await stuck.delivery(head.id)).attempts).toHaveLength(2);
});

test('and from a queued message that it shares, whose other deliveries go once', async () => {
  hookjet = await startHookjet(env);
  const [ordered, plain] = [await startReceiver(), await startReceiver()];
  const workspace = await workspaceAt(ordered.url, { ordered: true });
  await workspace.createEndpoint({ url: plain.url });
  await suspend(workspace, true);
  const events = Array.from({ length: 10 }, (_, n) => ({ data: n === 5 ? { marker } : { n } }));
  const { results } = await publishTogether(...events.map((each) => workspace.event(each)));
  const ids = results.map(({ id }) => id);
  await logged(workspace, 20, 'pending');
  await eventually(async () => expect(await streamsHolding(marker)).toContain('QUEUE'));

  await erase(workspace, { event_ids: ids.splice(5, 1) });
  await scrubbed();

  await suspend(workspace, false);
  expect(eventIds(await ordered.waitFor(9))).toEqual(ids);
  expect(eventIds(await plain.waitFor(9)).sort()).toEqual(ids.sort());
  expect(await hookjet.metric('hookjet_faults_total')).toBe(0);
});

test('and from the file of a collapse window that stays open', async () => {
  hookjet = await startHookjet(env);
  const workspace = await workspaceAt((await startEcho()).url);
  const held = (collapse_key: string, fields: object) =>
    workspace.publish({ type: 'thing.held', collapse_key, ...fields });
  await held('stays', { data: { text: 'x'.repeat(10_000) } });
  const { id } = await held('goes', { data: { marker } });
  await eventually(async () => expect(await streamsHolding(marker)).toContain('HELD'));
  await held('goes', { retract: true });

  await erase(workspace, { event_ids: [id] });
  await scrubbed();
  expect((await eventsOf(workspace)).at(-1)).toMatchObject({ outcome: 'held' });
});
