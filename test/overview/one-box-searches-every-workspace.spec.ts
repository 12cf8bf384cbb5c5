import {
  type Api,
  type Json,
  type Receiver,
  sharedHookjet,
  startReceiver,
  succeeded,
  uniqueName,
  until,
  type Workspace,
} from '../support';

const { api } = sharedHookjet();
const mark = uniqueName('x').slice(2);
const [eventId, reference, domain] = [`evt-${mark}`, `ORDER ${mark}`.toUpperCase(), `${mark}.test`];
const NOTHING = {
  workspaces: [],
  events: [],
  deliveries: [],
  endpoints: [],
  refusals: [],
  more: [],
};
let receiver: Receiver;
let one: Workspace;
let two: Workspace;
let endpoint: Json;

beforeAll(async () => {
  receiver = await startReceiver({ hostname: `hooks.${domain}` });
  const ids = { per_recipient_prefix: 'msg_', integer_deliveries: true };
  one = await api.createWorkspace({ name: `Émile ${mark} 100%_ Ltd` });
  two = await api.createWorkspace({ name: `Émile ${mark}`, profile: { ids } });
  endpoint = await one.createEndpoint({ url: `${receiver.origin}/One?token=a` });
  await two.createEndpoint({ url: `${receiver.origin}/two` });
  for (const ws of [one, two]) {
    await ws.publish({ id: eventId, reference });
    await ws.waitForDelivery({ state: 'succeeded' });
  }
  await api.post('/v1/events', one.event({ id: `bad-${mark}`, reference, type: 'no good' }));
  await until(async () => (await api.list('/v1/refusals', { reference })).length > 0);
});
afterAll(() => receiver.close());

const search = (q: string, as: Api = api): Promise<Json> =>
  succeeded(as.get(`/v1/console/search?${new URLSearchParams({ q })}`));
const workspacesOf = (hits: Json[]): string[] => hits.map(({ workspace }) => workspace);

describe('GET /v1/events', () => {
  test('finds events by id or reference, newest first, as their workspaces show them', async () => {
    const own = async (ws: Workspace): Promise<Json> => ({
      ...(await api.list(`${ws.path}/events`))[0],
      workspace: ws.id,
    });
    const both = [await own(two), await own(one)];
    const find = (filters: Record<string, string>) =>
      api.list('/v1/events', { ...filters, limit: '1' });

    expect(await find({ id: eventId })).toEqual(both);
    expect(await find({ reference })).toEqual(both);
    expect(await find({ id: eventId, reference })).toEqual(both);
    expect(await find({ id: eventId, reference: 'another' })).toEqual([]);
  });

  test('shows a withdrawal', async () => {
    const ws = await api.createWorkspace();
    const { id } = await ws.publish();
    await until(async () => (await api.list('/v1/events', { id })).length > 0);
    await succeeded(api.post('/v1/withdrawals', { workspaces: [ws.id], event_ids: [id] }));
    expect(await api.list('/v1/events', { id })).toMatchObject([{ outcome: 'withdrawn' }]);
  });

  test('needs a filter, and is no route for producers', async () => {
    const { status, body } = await api.get('/v1/events');
    expect([status, body.errors[0].location]).toEqual([422, 'id']);
    const producer = api.as((await api.createProducerKey()).token);
    expect([401, 403]).toContain((await producer.get(`/v1/events?id=${eventId}`)).status);
    const { paths } = await succeeded(api.get('/openapi.json'));
    expect(Object.keys(paths['/v1/events']).sort()).toEqual(['get', 'post']);
  });
});

describe('the search box', () => {
  test('finds workspaces by any part of an id or a name, the closest first', async () => {
    const found = async (q: string) => (await search(q)).workspaces.map(({ id }) => id);
    expect(await found(` éMILE ${mark}\n`)).toEqual([two.id, one.id]);
    expect(await found(`${mark} 100%_`)).toEqual([one.id]);
    expect(await found(one.id.slice(4).toUpperCase())).toEqual([one.id]);
    for (const pattern of [`${mark}%Ltd`, `${mark}_100`, `${mark}\\`, `${mark}'`]) {
      expect(await search(pattern)).toEqual(NOTHING);
    }
  });

  test('says which lists were cut off, and keeps an exact match in', async () => {
    const name = uniqueName('many');
    await Promise.all(
      Array.from({ length: 22 }, (_, n) => api.createWorkspace({ name: `${name} ${n}` })),
    );
    const exact = await api.createWorkspace({ name });
    const { workspaces, more } = await search(name);
    expect([workspaces.length, workspaces[0].id, more]).toEqual([20, exact.id, ['workspaces']]);
  });

  test('finds events and refusals by id or reference', async () => {
    expect(workspacesOf((await search(eventId.toUpperCase())).events)).toEqual([two.id, one.id]);
    expect(await search(` ${reference.toLowerCase()} `)).toMatchObject({
      events: [{ workspace: two.id, workspace_name: `Émile ${mark}`, id: eventId }, {}],
      refusals: [{ workspace: one.id, event_id: `bad-${mark}` }],
    });
    expect(await search(`bad-${mark}`)).toMatchObject({ events: [], refusals: [{ reference }] });
  });

  test('finds a delivery by its id or its id on the wire', async () => {
    const [[plain], [numbered]] = await Promise.all([one.deliveries(), two.deliveries()]);
    for (const [q, ws, { id, endpoint_id }] of [
      [plain.id.toUpperCase(), one, plain],
      [numbered.id, two, numbered],
      [numbered.message_id, two, numbered],
    ]) {
      expect(await search(q)).toMatchObject({
        ...NOTHING,
        deliveries: [{ workspace: ws.id, id, endpoint_id, event_id: eventId, state: 'succeeded' }],
      });
    }
  });

  test('finds endpoints by id, URL, host or domain', async () => {
    const found = async (q: string) => workspacesOf((await search(q)).endpoints).sort();
    const { host, hostname } = new URL(receiver.origin);
    for (const q of [endpoint.id, endpoint.url, `${host}/one`, `HTTP://me:***@${host}/ONE?t`]) {
      expect([q, await found(q)]).toEqual([q, [one.id]]);
    }
    for (const q of [receiver.origin, host, hostname, domain, `https://${domain}/`]) {
      expect([q, await found(q)]).toEqual([q, [one.id, two.id].sort()]);
    }
    for (const q of [`${host}/three`, `${host}/%`, domain.slice(1)]) {
      expect([q, await found(q)]).toEqual([q, []]);
    }
  });

  test("gives a provisioner only workspaces, and doesn't take nothing", async () => {
    const key = await succeeded(api.post('/v1/operator-keys', { name: mark, role: 'provisioner' }));
    const [delivery] = await one.deliveries();
    for (const q of [reference, endpoint.url, delivery.id]) {
      expect(await search(q, api.as(key.token))).toEqual(NOTHING);
    }
    expect((await search(one.id, api.as(key.token))).workspaces).toHaveLength(1);
    expect((await api.get('/v1/console/search?q=%20')).status).toBe(422);
  });
});
