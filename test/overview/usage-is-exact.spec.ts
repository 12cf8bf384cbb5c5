import {
  eventually,
  type Json,
  sharedHookjet,
  startReceiver,
  succeeded,
  uniqueName,
  until,
  type Workspace,
} from '../support';
import { logOldDeliveries } from '../support/old-deliveries';
import { addChangesOf, OF_WORKSPACE } from '../support/rollups';

const hookjet = sharedHookjet();
const { api } = hookjet;
const MEASURES = ['events', 'deliveries', 'attempts', 'succeeded', 'dead'];
const CSV = { headers: { accept: 'text/csv' } };
const iso = (time: number | string): string => new Date(time).toISOString();

const usage = (ws: Workspace, query: Record<string, string>): Promise<Json[]> =>
  api.list('/v1/usage', { workspace: ws.id, ...query });

async function totals(ws: Workspace, query: Record<string, string>): Promise<number[]> {
  const rows = await usage(ws, query);
  return MEASURES.map((measure) => rows.reduce((sum, row) => sum + row[measure], 0));
}

/** A workspace from long ago, with a delivery that succeeded at each of these times. */
async function withHistory(times: (number | string)[], id?: string): Promise<Workspace> {
  const workspace = await api.createWorkspace({ id });
  await hookjet.query(`update workspaces set created_at = '2020-01-01' where id = $1`, [
    workspace.id,
  ]);
  const { id: endpointId } = await workspace.createEndpoint({ url: 'https://unused.test/' });
  const made = times.map((time) => new Date(time).getTime());
  await logOldDeliveries(hookjet, { workspace, endpointId }, made);
  return workspace;
}

const expire = (ws: Workspace): Promise<unknown> =>
  hookjet.query(`delete from log_deliveries where ${OF_WORKSPACE}`, [ws.id]);

test('each thing is counted once, and stays counted', async () => {
  const receiver = await startReceiver({ reply: ({ target }) => (target === '/bad' ? 500 : 200) });
  const period = { since: iso(Date.now() - 1), bucket: 'hour' };
  const ws = await api.createWorkspace({ profile: { retry: { delays: ['10ms'] } } });
  const expectTotals = (...expected: number[]) =>
    eventually(async () => expect(await totals(ws, period)).toEqual(expected));
  const event_types = ['thing.happened'];
  const good = await ws.createEndpoint({ url: receiver.url, event_types });
  const bad = await ws.createEndpoint({ url: `${receiver.origin}/bad`, event_types });

  await ws.publish({ id: 'twice' });
  await ws.publish({ id: 'twice' });
  await ws.publish({ type: 'nobody.cares' });
  await api.post('/v1/events', ws.event({ type: 'not valid' }));
  await expectTotals(2, 2, 3, 1, 1);

  const [sent] = await ws.deliveries({ state: 'succeeded' });
  await succeeded(api.post(`${ws.path}/deliveries/${sent.id}/redeliver`));
  await expectTotals(2, 3, 4, 2, 1);

  receiver.replyWith(200);
  const [dead] = await ws.deliveries({ state: 'dead' });
  await succeeded(api.post(`${ws.path}/deliveries/${dead.id}/retry`));
  await expectTotals(2, 3, 5, 3, 0);

  await succeeded(api.post(`${ws.path}/endpoints/${good.id}/test`));
  await expectTotals(3, 4, 6, 4, 0);

  const job = await succeeded(api.post(`${ws.path}/erasures`, { event_ids: ['twice'] }));
  await until(async () => (await ws.delivery(sent.id)).erased, { what: job.id });
  await succeeded(api.delete(`${ws.path}/endpoints/${bad.id}`));
  expect(await totals(ws, period)).toEqual([3, 4, 6, 4, 0]);
  await addChangesOf(hookjet, ws);
  await expire(ws);
  expect(await totals(ws, period)).toEqual([3, 4, 6, 4, 0]);
  await receiver.close();
});

test.each([
  ['UTC', ['2025-10-01T00:00Z', '2025-11-01T00:00Z', '2025-12-01T00:00Z']],
  ['America/Los_Angeles', ['2025-10-01T07:00Z', '2025-11-01T07:00Z', '2025-12-01T08:00Z']],
  ['Asia/Kathmandu', ['2025-11-30T18:15Z', '2025-12-31T18:15Z', '2026-01-31T18:15Z']],
])('months in %s begin at %j, also once the rows have expired', async (time_zone, starts) => {
  const [first, second, third] = starts.map(Date.parse);
  const ws = await withHistory([first - 1, first, second - 1, second, second, third - 1, third]);
  const query = { since: starts[0], until: starts[2], bucket: 'month', time_zone, limit: '1' };
  const row = (start: number, count: number): Json => ({
    ...{ workspace: ws.id, start: iso(start), events: 0, dead: 0 },
    ...{ deliveries: count, attempts: count, succeeded: count },
  });
  const expected = [row(first, 2), row(second, 3)];

  expect(await usage(ws, query)).toEqual(expected);
  await addChangesOf(hookjet, ws);
  await expire(ws);
  expect(await usage(ws, query)).toEqual(expected);
  const month = iso(second + 86_400_000).slice(0, 7);
  expect(await usage(ws, { month, time_zone })).toEqual([expected[1]]);
  const sinceEver = await usage(ws, { ...query, since: '1900-01-01', limit: '50' });
  expect(sinceEver.slice(1)).toEqual(expected);
});

test('a period that divides a rollup is counted from rows, or else refused', async () => {
  const at = (clock: string): string => `2025-03-10T10:${clock}Z`;
  const ws = await withHistory(['01:00', '05:00', '05:00.001', '20:00', '40:00'].map(at));
  const count = async (since: string, until: string): Promise<number> =>
    (await totals(ws, { since: at(since), until: at(until) }))[1];
  const refusal = async (since: string, until: string, options = {}): Promise<unknown> => {
    const query = `workspace=${ws.id}&since=${at(since)}&until=${at(until)}`;
    const { status, body } = await api.get(`/v1/usage?${query}`, options);
    return [status, body.code, body.errors[0].location];
  };
  expect(await count('05:00.001', '40:00')).toBe(2);
  await addChangesOf(hookjet, ws);
  expect(await count('05:00', '40:00.001')).toBe(4);
  expect(await count('02:00', '21:00')).toBe(3);

  await expire(ws);
  expect(await count('15:00', '50:00.5')).toBe(2);
  expect(await refusal('05:00', '45:00')).toEqual([422, 'USAGE_NOT_EXACT', 'since']);
  expect(await refusal('00:00', '41:00', CSV)).toEqual([422, 'USAGE_NOT_EXACT', 'until']);
});

test('the last two days can be read by the minute', async () => {
  const start = (Math.floor(Date.now() / 60_000) - 100) * 60_000;
  const ws = await withHistory([start, start + 30_000, start + 60_000, start + 180_000]);
  const minutes = async (since: number): Promise<number[][]> =>
    (await usage(ws, { since: iso(since), bucket: '1m' })).map((row) => [
      Date.parse(row.start) - start,
      row.deliveries,
    ]);
  const later = [
    [60_000, 1],
    [180_000, 1],
  ];
  expect(await minutes(start + 1)).toEqual([[0, 1], ...later]);
  await addChangesOf(hookjet, ws);
  await expire(ws);
  expect(await minutes(start)).toEqual([[0, 2], ...later]);
});

test('CSV has every row of every workspace, and no formula', async () => {
  const start = Date.parse('2021-05-01');
  const hours = Array.from({ length: 2100 }, (_, hour) => start + hour * 3_600_000);
  const name = uniqueName();
  const large = await withHistory([start]);
  await hookjet.query(
    `insert into log_count_changes (workspace_uid, start, events)
      select uid, unnest($2::int8[]), 1 from workspaces where id = $1`,
    [large.id, hours],
  );
  await withHistory([start], `=SUM(1,2)${name}`);
  await withHistory([start], `${name};=1+1`);
  const period = { since: '2021-05-01', until: '2021-09-01', bucket: '1h' };
  const { headers, text } = await api.get(`/v1/usage?${new URLSearchParams(period)}`, CSV);
  const lines = text.split('\r\n');

  expect(headers['content-type']).toBe('text/csv; charset=utf-8');
  expect(lines[0]).toBe('workspace,start,events,deliveries,attempts,succeeded,dead');
  expect(lines.filter((line) => line.includes(name)).sort()).toEqual([
    `"'=SUM(1,2)${name}",${iso(start)},0,1,1,1,0`,
    `"${name};=1+1",${iso(start)},0,1,1,1,0`,
  ]);
  expect(lines.filter((line) => line.startsWith(large.id)).map((it) => it.split(',')[1])).toEqual(
    hours.map(iso),
  );
  expect(await api.list('/v1/usage', period)).toHaveLength(lines.length - 2);
  const { text: empty } = await api.get('/v1/usage?since=2019-01-01&until=2019-02-01', CSV);
  expect(empty).toBe(`${lines[0]}\r\n`);
});

test.each([
  ['bucket=week', 'bucket'],
  ['bucket=90s', 'bucket'],
  ['bucket=5m&since=2025-01-01&until=2025-01-02', 'bucket'],
  ['bucket=hour&since=2020-01-01', 'bucket'],
  ['since=2025-01-02&until=2025-01-02', 'since'],
  ['time_zone=Mars/Olympus', 'time_zone'],
  ['month=2025-13', 'month'],
  ['month=2025-01&since=2025-01-02', 'month'],
  ['limit=10', 'limit'],
])('%s is refused', async (query, location) => {
  const { status, body } = await api.get(`/v1/usage?${query}`, CSV);
  expect([status, body.errors[0].location]).toEqual([422, location]);
});

test('a deleted workspace is unknown, and its namesake starts from nothing', async () => {
  const ws = await withHistory([Date.now()]);
  const query = { since: '2025-01-01', bucket: 'month' };
  expect(await usage(ws, query)).toHaveLength(1);
  await succeeded(api.delete(ws.path));
  expect((await api.get(`/v1/usage?workspace=${ws.id}`)).body.code).toBe('WORKSPACE_NOT_FOUND');
  expect(await usage(await api.createWorkspace({ id: ws.id }), query)).toEqual([]);
});
