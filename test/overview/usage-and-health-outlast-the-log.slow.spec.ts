import { Client } from 'pg';
import {
  eventually,
  type Hookjet,
  type Json,
  type Receiver,
  startHookjet,
  startReceiver,
  succeeded,
  until,
  type Workspace,
} from '../support';
import { addChangesOf, OF_WORKSPACE } from '../support/rollups';

let hookjet: Hookjet;
let receiver: Receiver;

beforeAll(async () => {
  receiver = await startReceiver({ reply: ({ target }) => (target === '/bad' ? 500 : 200) });
  hookjet = await startHookjet({ HOOKJET_RETENTION_INTERVAL: '200ms', HOOKJET_PARTITIONS: '1' });
});
afterAll(() => receiver.close());

const MEASURES = ['events', 'deliveries', 'attempts', 'succeeded', 'dead'];
const sum = (rows: Json[], field: string): number => rows.reduce((all, it) => all + it[field], 0);
const overview = (period = '1h'): Promise<Json> =>
  succeeded(hookjet.api.get(`/v1/console/overview?period=${period}`));

async function usage({ id }: Workspace): Promise<number[]> {
  const query = { workspace: id, since: '2025-01-01', bucket: 'month' };
  const rows = await hookjet.api.list('/v1/usage', query);
  return MEASURES.map((measure) => sum(rows, measure));
}

const expectUsage = (ws: Workspace, expected: number[]): Promise<void> =>
  eventually(async () => expect(await usage(ws)).toEqual(expected));

async function rebuild(): Promise<void> {
  expect(await hookjet.stack.run(['rebuild-log'])).toMatchObject({ code: 0 });
}

test('the overview follows an installation from empty to troubled and back', async () => {
  const { api } = hookjet;
  expect(await overview()).toMatchObject({
    has: { workspace: false, endpoint: false, event: false },
    backlog: { pending: 0, retrying: 0 },
    attention: { endpoints: [], workspaces: [] },
  });
  const ws = await api.createWorkspace({ name: 'Acme', profile: { retry: { delays: ['1h'] } } });
  const idle = await api.createWorkspace({ suspended: true });
  await ws.createEndpoint({ url: receiver.url });
  await ws.createEndpoint({ url: receiver.url, status: 'disabled' });
  const failing = await ws.createEndpoint({ url: `${receiver.origin}/bad` });
  const held = await ws.createEndpoint({ url: receiver.url, suspended: true });
  expect((await overview()).has).toEqual({ workspace: true, endpoint: true, event: false });

  await ws.publishMany(3);
  await api.post('/v1/events', ws.event({ type: 'not valid' }));
  const expectTotals = async (period: string): Promise<void> => {
    const { data, backlog, has } = await overview(period);
    const fields = ['events', 'attempts', 'succeeded', 'failed', 'pending', 'cancelled', 'dead'];
    expect(fields.map((field) => sum(data, field))).toEqual([3, 6, 3, 3, 3, 3, 0]);
    expect([backlog, has.event]).toEqual([{ pending: 3, retrying: 3 }, true]);
  };
  await eventually(() => expectTotals('1h'));
  await eventually(async () =>
    expect((await overview()).attention).toMatchObject({
      counts: { failing: 1, paused: 0, backlogged: 1, disabled: 0 },
      endpoints: [
        { id: failing.id, workspace_name: 'Acme', failure: { error_code: 'http_500' } },
        { id: held.id, health: ['backlogged'], waiting: 3 },
      ],
      workspaces: [
        { workspace: ws.id, reasons: ['failing', 'backlogged', 'refusals'] },
        { workspace: idle.id, reasons: ['suspended'] },
      ],
    }),
  );
  await rebuild();
  await addChangesOf(hookjet, ws);
  for (const period of ['1h', '6h', '24h', '7d', '30d']) await expectTotals(period);

  await succeeded(api.patch(`${ws.path}/endpoints/${held.id}`, { suspended: false }));
  await succeeded(api.delete(`${ws.path}/endpoints/${failing.id}`));
  await eventually(async () =>
    expect(await overview()).toMatchObject({
      backlog: { pending: 0, retrying: 0 },
      attention: { endpoints: [] },
    }),
  );
  await addChangesOf(hookjet, ws);
  expect(await hookjet.query('select from log_backlogs')).toEqual([]);
});

test('usage is the same once the rows have expired, and after a rebuild', async () => {
  const profile = { log_retention: '1s', retry: { delays: ['10ms'] } };
  const ws = await hookjet.api.createWorkspace({ profile });
  await ws.createEndpoint({ url: receiver.url });
  await ws.createEndpoint({ url: `${receiver.origin}/bad` });
  await ws.publishMany(5);
  await expectUsage(ws, [5, 10, 15, 5, 5]);

  await until(async () => (await hookjet.api.list(`${ws.path}/events`)).length === 0);
  expect([await ws.deliveries(), await usage(ws)]).toEqual([[], [5, 10, 15, 5, 5]]);
  await rebuild();
  expect([await ws.deliveries(), await usage(ws)]).toEqual([[], [5, 10, 15, 5, 5]]);
});

test('what an endpoint got counts, even if it is deleted before the log hears of it', async () => {
  const { api } = hookjet;
  const own = await startReceiver();
  const ws = await api.createWorkspace();
  const { id } = await ws.createEndpoint({ url: own.url, suspended: true });
  const path = `${ws.path}/endpoints/${id}`;
  await ws.publishMany(2);
  await expectUsage(ws, [2, 2, 0, 0, 0]);

  const blocker = new Client(hookjet.databaseUrl);
  await blocker.connect();
  await blocker.query('begin; select from log_cursors for update');
  await succeeded(api.patch(path, { suspended: false }));
  await ws.publishMany(3);
  await own.waitFor(5);
  const deleted = succeeded(api.delete(path));
  await until(async () => (await api.get(path)).status === 404);
  await blocker.end();
  await deleted;

  await expectUsage(ws, [5, 5, 5, 5, 0]);
  await rebuild();
  expect([await ws.deliveries(), await usage(ws)]).toEqual([[], [5, 5, 5, 5, 0]]);
});

test('the status adds up more queues than it lists', async () => {
  const { api } = hookjet;
  const expectQueued = (queued: number, queued_endpoints: number): Promise<void> =>
    eventually(async () =>
      expect((await succeeded(api.get('/v1/status'))).broker.partitions).toMatchObject([
        { queued, queued_endpoints },
      ]),
    );
  const workspaces: Workspace[] = [];
  while (workspaces.length < 12) {
    const ws = await api.createWorkspace({ suspended: true });
    await Promise.all(Array.from({ length: 10 }, () => ws.createEndpoint({ url: receiver.url })));
    await ws.publishMany(20);
    workspaces.push(ws);
  }
  await expectQueued(2400, 120);
  await succeeded(api.delete(workspaces[0].path));
  await expectQueued(2200, 110);
  for (const { path } of workspaces.slice(1)) await succeeded(api.delete(path));
  await expectQueued(0, 0);
});

test('a rebuild counts the deliveries that the worker had read but not yet written', async () => {
  const ws = await hookjet.api.createWorkspace();
  await ws.createEndpoint({ url: receiver.url, suspended: true });
  const [before] = await hookjet.query('select sequence, time from log_cursors');
  await ws.publishMany(4);
  await expectUsage(ws, [4, 4, 0, 0, 0]);
  await hookjet.stop();

  // As a worker leaves things that dies with them in its buffer.
  for (const table of ['log_deliveries', 'log_events', 'log_count_changes', 'log_counts']) {
    await hookjet.query(`delete from ${table} where ${OF_WORKSPACE}`, [ws.id]);
  }
  await hookjet.query('update log_cursors set sequence = $1, time = $2', Object.values(before));
  await rebuild();
  const { api } = await hookjet.stack.startApp('up');
  const rows = await api.list('/v1/usage', { workspace: ws.id, since: '2025-01-01' });
  expect([sum(rows, 'events'), sum(rows, 'deliveries')]).toEqual([4, 4]);
});
