import {
  eventually,
  type Json,
  type Receiver,
  sharedHookjet,
  startReceiver,
  succeeded,
  uniqueName,
  until,
} from '../support';
import { addChangesOf } from '../support/rollups';

const hookjet = sharedHookjet();
const { api } = hookjet;
const SLOW_RETRY = { retry: { delays: ['1h'] } };
let receiver: Receiver;

beforeEach(async () => {
  receiver = await startReceiver({ reply: 500, hostname: `${uniqueName('hooks')}.test` });
});
afterEach(() => receiver.close());

/** Each test has a host of its own, which keeps other tests' endpoints out. */
const list = (filters: Record<string, string> = {}): Promise<Json[]> =>
  api.list('/v1/endpoints', { host: new URL(receiver.url).hostname, limit: '2', ...filters });
const idsOf = async (filters: Record<string, string>): Promise<string[]> =>
  (await list(filters)).map(({ id }) => id);
const overview = (): Promise<Json> => succeeded(api.get('/v1/console/overview?period=1h'));

test('an endpoint is failing from its first failed attempt until its next success', async () => {
  const ws = await api.createWorkspace({ profile: SLOW_RETRY });
  const { id } = await ws.createEndpoint({ url: receiver.url });
  await ws.createEndpoint({ url: receiver.url, event_types: ['other.thing'] });
  await succeeded(api.post(`${ws.path}/endpoints/${id}/test`));
  expect(await list({ health: 'failing' })).toEqual([]);

  await ws.publish();
  await ws.waitForDelivery({ state: 'failed' });
  const [{ failure: first, ...shown }, ...others] = await list({ health: 'failing' });
  expect([shown, others]).toEqual([
    { ...(await ws.endpoint(id)), workspace: ws.id, health: ['failing'], waiting: 1 },
    [],
  ]);
  expect(first).toEqual({ since: first.latest_at, latest_at: first.since, error_code: 'http_500' });

  receiver.replyWith(404);
  await ws.waitForDelivery({ state: 'failed', event_id: (await ws.publish()).id });
  await addChangesOf(hookjet, ws);
  expect(await list({ health: 'failing' })).toMatchObject([
    { waiting: 2, failure: { since: first.since, error_code: 'http_404' } },
  ]);

  receiver.replyWith(200);
  await ws.waitForDelivery({ state: 'succeeded', event_id: (await ws.publish()).id });
  expect(await list({ health: 'failing' })).toEqual([]);
  expect(await list()).toMatchObject([
    { health: [], failure: null, waiting: 0 },
    { id, health: [], failure: null, waiting: 2 },
  ]);
});

test('a paused endpoint is failing too, and turning it off and on ends both', async () => {
  const pausing = { ...SLOW_RETRY, pause_after: { failures: 1, probe_interval: '1h' } };
  const ws = await api.createWorkspace({ profile: pausing });
  const { id } = await ws.createEndpoint({ url: receiver.url });
  await ws.publish();
  await eventually(async () =>
    expect(await list({ health: 'paused' })).toMatchObject([{ id, health: ['failing', 'paused'] }]),
  );

  await succeeded(api.patch(`${ws.path}/endpoints/${id}`, { status: 'disabled' }));
  expect(await list({ health: 'disabled' })).toMatchObject([{ id, health: ['disabled'] }]);
  expect([await idsOf({ health: 'failing' }), await idsOf({ health: 'paused' })]).toEqual([[], []]);

  await succeeded(api.patch(`${ws.path}/endpoints/${id}`, { status: 'active' }));
  expect(await list()).toMatchObject([{ id, health: [] }]);
});

test('a hundred waiting retries are a backlog, until the endpoint catches up', async () => {
  const ws = await api.createWorkspace({ profile: SLOW_RETRY });
  const { id } = await ws.createEndpoint({ url: receiver.url });
  const failed = async (count: number): Promise<void> => {
    await until(async () => (await ws.counts()).failed === count);
    await addChangesOf(hookjet, ws);
  };
  await ws.publishMany(99);
  await failed(99);
  expect(await list({ health: 'backlogged' })).toEqual([]);

  await ws.publish();
  await failed(100);
  expect(await list({ health: 'backlogged' })).toMatchObject([
    { id, health: ['failing', 'backlogged'], waiting: 100 },
  ]);
  expect((await overview()).backlog.retrying).toBeGreaterThanOrEqual(100);

  receiver.replyWith(200);
  await succeeded(api.post(`${ws.path}/endpoints/${id}/retry-waiting`));
  await until(async () => (await ws.counts()).succeeded === 100);
  expect(await list()).toMatchObject([{ health: [], waiting: 0 }]);
  expect(await list({ health: 'backlogged' })).toEqual([]);
});

test('the list is paged across workspaces, newest first, and by host, port and metadata', async () => {
  const { hostname, port } = new URL(receiver.url);
  const [one, two] = await Promise.all([api.createWorkspace(), api.createWorkspace()]);
  const made: string[] = [];
  for (const ws of [one, two, one, two, one]) {
    made.unshift((await ws.createEndpoint({ url: receiver.url, status: 'disabled' })).id);
    // Within one millisecond there is no order.
    await ws.endpoint(made[0]);
  }
  const elsewhere = await one.createEndpoint({
    url: `https://${hostname}?at=:${port}`,
    metadata: { plan: 'gold' },
  });
  await one.createEndpoint({ url: `https://sub.${hostname}/${hostname}` });

  expect(await idsOf({})).toEqual([elsewhere.id, ...made]);
  expect(await idsOf({ health: 'disabled' })).toEqual(made);
  expect(await idsOf({ host: ` ${hostname.toUpperCase()}.:${port} ` })).toEqual(made);
  expect(await idsOf({ host: `${hostname}:443` })).toEqual([elsewhere.id]);
  expect(await idsOf({ 'metadata[plan]': 'gold' })).toEqual([elsewhere.id]);
  expect(await idsOf({ host: hostname.replace('-', '_') })).toEqual([]);

  const { next_cursor } = await succeeded(api.get('/v1/endpoints?limit=1'));
  for (const [query, location] of [
    [`health=failing&cursor=${next_cursor}`, 'cursor'],
    [`host=https://${hostname}/`, 'host'],
    ['health=sick', 'health'],
  ]) {
    const { status, body } = await api.get(`/v1/endpoints?${query}`);
    expect([status, body.errors[0].location]).toEqual([422, location]);
  }
});
