import { join } from 'node:path';
import {
  type App,
  eventIds,
  type Stack,
  startReceiver,
  startStack,
  succeeded,
  until,
} from '../support';
import { connectBroker } from '../support/broker';
import { tablesHolding } from '../support/dump';
import {
  annOrBob,
  bobs,
  completed,
  erase,
  erasedIn,
  eventsOf,
  logged,
  readJob,
  startErasure,
  suspend,
} from './jobs';
import { breakAt, isIdle } from './stops';

let stack: Stack;
let [front, worker, fanout, delivery]: App[] = [];

beforeAll(async () => {
  stack = await startStack({
    HOOKJET_PARTITIONS: '1',
    TEST_BUGS: 'Router.route,Views.for,Erasure.perform',
  });
  const nodeArgs = ['--require', join(__dirname, '../support/inject-bugs.cjs')];
  await stack.migrate();
  [front, worker, fanout, delivery] = await Promise.all([
    stack.startApp('api', {}, { args: ['--no-worker'] }),
    stack.startApp('worker', {}, { nodeArgs }),
    stack.startApp('fanout', {}, { nodeArgs }),
    stack.startApp('delivery'),
  ]);
});
afterAll(() => stack.close());

async function setUp(fields: object = {}, endpoint: object = {}) {
  const receiver = await startReceiver();
  const workspace = await front.api.createWorkspace({ ...fields });
  const { id } = await workspace.createEndpoint({ url: receiver.url, ...endpoint });
  const [{ uid }] = await stack.query('select uid from workspaces where id = $1', [workspace.id]);
  return { receiver, workspace, endpoint: id, uid };
}

test('a job waits for the events that fan-out has not read, and covers no later one', async () => {
  const { receiver, workspace, uid } = await setUp();
  await workspace.publish({ id: 'old', reference: 'r' });
  await logged(workspace, 1, 'succeeded');
  await fanout.stop();
  await workspace.publish({ id: 'unread', reference: 'r', data: { text: 'unread-content' } });
  await workspace.publish({ id: 'other' });
  const job = await startErasure(workspace, { reference: 'r' });
  await workspace.publish({ id: 'later', reference: 'r' });
  await until(async () => (await readJob(front.api, job)).done === 1);
  expect((await readJob(front.api, job)).state).toBe('running');

  await fanout.start();
  expect(await completed(front.api, job)).toMatchObject({ total: 2, done: 2 });
  await logged(workspace, 3, 'succeeded');
  expect(eventIds(receiver.requests).sort()).toEqual(['later', 'old', 'other']);
  expect(await eventsOf(workspace)).toContainEqual(
    expect.objectContaining({ id: 'unread', outcome: 'erased', erased: true }),
  );
  expect(
    await stack.query('select from erased_events where workspace_uid = $1', [uid]),
  ).toHaveLength(2);
  expect(await tablesHolding(stack, 'unread-content')).toEqual([]);
});

test('the answer alone stops sending, and a cancel leaves what is not erased to be recovered', async () => {
  const { receiver, workspace, endpoint } = await setUp({ suspended: true });
  const ids = await workspace.publishMany(40, annOrBob);
  await logged(workspace, 40, 'pending');
  await Promise.all([worker.stop(), fanout.stop()]);
  await workspace.publish({ id: 'unread', recipients: [{ user_id: 'ann' }] });
  const job = await startErasure(workspace, { recipient: 'ann' });
  await Promise.all([fanout.start(), suspend(workspace, false)]);
  await receiver.waitFor(20);
  await until(() => isIdle(front.api));
  expect(eventIds(receiver.requests).sort()).toEqual(bobs(ids).sort());

  const { body } = await front.api.post(`${workspace.path}/jobs/${job.id}/cancel`);
  expect(body).toMatchObject({ state: 'cancelled', done: 0 });
  await worker.start();
  await until(
    async () => (await stack.query('select from jobs where selection is not null')).length === 0,
  );
  expect(await erasedIn(workspace)).toEqual(['unread']);
  await succeeded(
    front.api.post(`${workspace.path}/endpoints/${endpoint}/recover`, { since: '2020-01-01' }),
  );
  expect(eventIds(await receiver.waitFor(40)).sort()).toEqual(ids.sort());
});

test('a job that is killed half-way skips nothing, and holds up no other meanwhile', async () => {
  const [large, small] = [await setUp({ suspended: true }), await setUp()];
  await large.workspace.publishMany(1000);
  await logged(large.workspace, 1000, 'pending');
  const [{ acceptance }] = await stack.query(
    'select acceptance from log_events where workspace_uid = $1 order by 1 offset 450 limit 1',
    [large.uid],
  );
  const mend = breakAt(worker, 'Erasure.perform', acceptance.replaceAll('-', ''));
  const job = await startErasure(large.workspace, { event_types: ['*'] });
  await until(() => worker.metric('hookjet_faults_total', { kind: 'own_fault' }));

  await small.workspace.publish({ reference: 'r' });
  expect((await erase(small.workspace, { reference: 'r' })).done).toBe(1);
  expect(await readJob(front.api, job)).toMatchObject({ state: 'running', total: 1000, done: 400 });
  const start = () =>
    front.api.post(`${large.workspace.path}/erasures`, { event_types: ['*'], until: '2020-01-01' });
  await worker.kill();
  const answers = await Promise.all(Array.from({ length: 50 }, start));
  expect(answers.filter(({ status }) => status !== 202)).toMatchObject([
    { status: 429, body: { code: 'TOO_MANY_JOBS' } },
  ]);

  mend();
  await worker.start();
  expect(await completed(front.api, job)).toMatchObject({ total: 1000, done: 1000 });
  expect(await erasedIn(large.workspace)).toHaveLength(1000);
  await suspend(large.workspace, false);
  await until(() => isIdle(front.api));
  expect(large.receiver.requests).toEqual([]);
});

test('a new owner sends neither an erased pack nor a redelivery that raced with the job', async () => {
  const { receiver, workspace } = await setUp();
  await workspace.publish({ id: 'sent', reference: 'r', data: { text: 'raced-content' } });
  const { id } = await workspace.waitForDelivery({ state: 'succeeded' });
  await delivery.stop();
  await workspace.publish({ id: 'packed', reference: 'r' });
  await workspace.publish({ id: 'other' });
  const redeliver = () => front.api.post(`${workspace.path}/deliveries/${id}/redeliver`);
  await succeeded(redeliver());
  const race = async () => {
    while ((await redeliver()).status === 202);
  };
  await Promise.all([race(), race(), race(), erase(workspace, { reference: 'r' })]);

  await delivery.start();
  await logged(workspace, 2, 'succeeded');
  await until(() => isIdle(front.api));
  expect(eventIds(receiver.requests)).toEqual(['sent', 'other']);
  expect(await tablesHolding(stack, 'raced-content')).toEqual([]);
});

test.each([
  ['before', 'Router.route'],
  ['during', 'Views.for'],
])('a retry of what was set aside %s routing does not revive it', async (_, site) => {
  const { receiver, workspace, endpoint } = await setUp();
  const mend = breakAt(fanout, site, endpoint);
  await workspace.publishMany(2, annOrBob);
  const setAside = { outcome: 'set_aside' };
  await until(async () => (await eventsOf(workspace)).length === 2);
  expect(await eventsOf(workspace)).toMatchObject([setAside, setAside]);
  mend();
  await erase(workspace, { recipient: 'ann' });

  await succeeded(front.api.post('/v1/set-aside/retry'));
  await logged(workspace, 1, 'succeeded');
  expect(eventIds(receiver.requests)).toEqual(['e1']);
  expect(await workspace.deliveries()).toHaveLength(1);
});

test('a rebuild of an emptied log brings back the rows, and none of what was erased', async () => {
  const { receiver, workspace, uid } = await setUp();
  receiver.replyWith(({ text }) => ({
    body: text.includes('rebuilt-data') ? 'rebuilt-reply' : '',
  }));
  await workspace.publish({ id: 'sent', reference: 'r', data: { text: 'rebuilt-data' } });
  const { id } = await workspace.waitForDelivery({ state: 'succeeded' });
  await succeeded(front.api.post(`${workspace.path}/deliveries/${id}/redeliver`));
  await workspace.publish({ id: 'other', data: { text: 'rebuilt-other' } });
  await logged(workspace, 3, 'succeeded');
  await suspend(workspace, true);
  await workspace.publish({ id: 'waiting', reference: 'r', data: { text: 'rebuilt-data' } });
  await logged(workspace, 1, 'pending');
  expect(await tablesHolding(stack, 'rebuilt-reply')).not.toEqual([]);
  await erase(workspace, { reference: 'r' });
  const read = async () => {
    const rows = await workspace.deliveries();
    return [
      await eventsOf(workspace),
      await Promise.all(rows.map((row) => workspace.delivery(row.id))),
    ];
  };
  const before = await read();

  for (const table of ['log_deliveries', 'log_events', 'log_contents', 'log_bodies']) {
    await stack.query(`delete from ${table} where workspace_uid = $1`, [uid]);
  }
  expect(await stack.run(['rebuild-log'])).toMatchObject({ code: 0 });
  expect(await read()).toEqual(before);
  expect(await tablesHolding(stack, 'rebuilt-data', 'rebuilt-reply')).toEqual([]);
  await suspend(workspace, false);
  await until(() => isIdle(front.api));
  expect(receiver.requests).toHaveLength(3);
});

test('an erased event is forgotten only when neither NATS nor the log has a trace of it', async () => {
  const { workspace, uid } = await setUp();
  await workspace.publishMany(3, (n) => ({ id: `e${n}` }));
  await erase(workspace, { event_types: ['*'] });
  const remembered = () =>
    stack.query('select acceptance from erased_events where workspace_uid = $1 order by 1', [uid]);
  const [traceless, inNats, inLog] = await remembered();
  await worker.stop();
  await stack.query(
    'update erased_events set erased_at = 0, scrubbed = acceptance <> $2 where workspace_uid = $1',
    [uid, inNats.acceptance],
  );
  await stack.query('delete from log_events where acceptance = any($1)', [
    [traceless.acceptance, inNats.acceptance],
  ]);

  await worker.start();
  await until(async () => (await remembered()).length < 3);
  expect(await remembered()).toEqual([inNats, inLog]);
});

test('an endpoint goes on when erased messages vanish from its queue, its head included', async () => {
  const { broker } = await connectBroker(stack.nats);
  const { streams } = broker.manager;
  const profile = { retry: { delays: ['1h'] } };
  const QUEUE = 'HOOKJET_QUEUE_0';
  const all = [await setUp({ profile }, { ordered: true }), await setUp({ profile })];
  for (const { receiver, workspace } of all) {
    receiver.replyWith([500, 200]);
    await workspace.publish(annOrBob(0));
    await workspace.waitForDelivery({ state: 'failed' });
    await suspend(workspace, true);
    // One at a time, since scrubbing removes no message that deliveries share.
    for (let n = 1; n <= 4; n++) {
      const { last_seq } = await broker.stateOf(QUEUE);
      await workspace.publish(annOrBob(n));
      await until(async () => (await broker.stateOf(QUEUE)).last_seq > last_seq);
    }
    await logged(workspace, 4, 'pending');
  }
  await until(async () => (await broker.stateOf(QUEUE)).messages === 10);
  const { first_seq, last_seq } = await broker.stateOf(QUEUE);
  // Before the job, so that delivery cannot have acked them.
  for (let seq = first_seq; seq <= last_seq; seq++) {
    const stored = await streams.getMessage(QUEUE, { seq }).catch(() => undefined);
    if (/"e[024]"/.test(stored?.string() ?? '')) await broker.deleteMessage(QUEUE, seq);
  }
  expect((await broker.stateOf(QUEUE)).messages).toBe(4);

  for (const { receiver, workspace } of all) {
    await erase(workspace, { recipient: 'ann' });
    await suspend(workspace, false);
    await workspace.publish({ id: 'later' });
    await logged(workspace, 3, 'succeeded');
    expect(eventIds(receiver.requests).sort()).toEqual(['e0', 'e1', 'e3', 'later']);
  }
  await until(() => isIdle(front.api));
});
