import { RetentionPolicy } from 'nats';
import { eventIds, eventually, startHookjet, succeeded, uniqueName, until } from '../support';
import { sampleData } from '../support/json-samples';
import { createCustomer, createStream, upFrom } from './provider';

let hookjet, nats, api;

beforeAll(async () => {
  hookjet = await startHookjet();
  nats = await hookjet.nats.connect();
  api = hookjet.api;
});
afterAll(async () => {
  await nats.close();
  await hookjet.close();
});

async function setUp(source: object = {}, workspace?: object) {
  const [customer, stream] = await Promise.all([
    createCustomer(api, workspace),
    createStream(api, nats),
  ]);
  await succeeded(stream.put(source));
  return { ...customer, stream };
}

describe('reading', () => {
  it("keeps a workspace's order, makes ids in the profile's format, and names the source", async () => {
    const { workspace, receiver, stream, event, upTo } = await setUp();
    await stream.publishAll(upFrom(1, 100).map((n) => event(n)));

    expect(await upTo(100)).toEqual(upFrom(1, 100));
    const ids = eventIds(receiver.requests);
    expect(new Set(ids).size).toBe(100);
    expect(ids.filter((id) => !/^evt_[0-9a-z]{26}$/.test(id))).toEqual([]);
    await stream.caughtUp();
    await eventually(async () => {
      const logged = await api.get(`${workspace.path}/events/${ids[0]}`);
      expect(logged.body).toMatchObject({ source: stream.name, producer_key_id: null });
    });
  });

  it.each([
    ['as events', undefined],
    ['as bodies', { workspace: 'subject[1]', type: "'thing.happened'" }],
    ['inside bodies', { workspace: 'subject[1]', type: 'body.type', data: 'body.data' }],
  ])('data arrives byte for byte %s', async (_, map) => {
    const { workspace, receiver, stream } = await setUp({ map });
    const data = sampleData();
    for (const each of data) {
      const event = `{"workspace": "${workspace.id}", "type": "thing.happened", "data": ${each}}`;
      await stream.publish(map && !map.data ? each : event, { subject: workspace.id });
    }
    const requests = await receiver.waitFor(data.length);
    expect(data.filter((each, index) => !requests[index].body.includes(each))).toEqual([]);
  });

  it('starts at what is new, at a time or at the beginning, and takes only its subject', async () => {
    const [{ event, upTo }, stream] = await Promise.all([
      createCustomer(api),
      createStream(api, nats),
    ]);
    const { seq } = await stream.publish(event(1), { subject: 'a' });
    const first = await stream.manager.streams.getMessage(stream.name, { seq });
    await until(() => Date.now() > first.time.getTime() + 1);
    const start = new Date(first.time.getTime() + 1).toISOString();
    await stream.publish(event(2), { subject: 'a' });
    await stream.publish(event(3), { subject: 'b' });
    const put = (fields: object) =>
      succeeded(api.put(`/v1/sources/${uniqueName()}`, { stream: stream.name, ...fields }));

    await put({ subject: `${stream.name}.a`, start });
    await upTo(2);
    await put({ subject: `${stream.name}.b`, start: 'ALL' });
    await upTo(3);
    await put({});
    await stream.publish(event(4), { subject: 'c' });
    expect(await upTo(4)).toEqual([2, 3, 4]);
  });

  it('reads a work queue, which each ack empties', async () => {
    const { event, upTo } = await createCustomer(api);
    const stream = await createStream(api, nats, { retention: RetentionPolicy.Workqueue });
    await stream.publish(event(1));
    expect((await stream.put()).body.detail).toMatch(/^start: must be "all"/);
    await succeeded(stream.put({ start: 'all' }));
    expect(await upTo(1)).toEqual([1]);
    await until(async () => (await stream.manager.streams.info(stream.name)).state.messages === 0);
  });
});

describe('a message is one event', () => {
  it('when the source is made again and reads it again', async () => {
    const { stream, event, upTo } = await setUp();
    await stream.publishAll([event(1), event(1), event(2, { id: 'own' })]);
    await upTo(2);
    await succeeded(api.delete(stream.path));
    await succeeded(stream.put({ start: 'all' }));
    await stream.publish(event(3));
    expect(await upTo(3)).toEqual([1, 1, 2, 3]);
  });

  it('under one Nats-Msg-Id, even after its own stream has forgotten that', async () => {
    const { event, upTo, receiver } = await createCustomer(api);
    const stream = await createStream(api, nats, { duplicate_window: 100e6 });
    await succeeded(stream.put());
    const publish = () => stream.publish(event(1), { headers: { 'Nats-Msg-Id': 'order 17/paid' } });
    await publish();
    await until(async () => !(await publish()).duplicate);
    await stream.publish(event(2));
    expect(await upTo(2)).toEqual([1, 2]);
    expect(eventIds(receiver.requests)[0]).toMatch(/^evt_/);
  });

  it('but one with the same number in a stream that is made again is another', async () => {
    const { stream, event, upTo } = await setUp();
    await stream.publishAll([event(1), event(2)]);
    await upTo(2);
    await stream.manager.streams.delete(stream.name);
    await eventually(async () => {
      expect(await stream.read()).toMatchObject({ lag: null, fault: expect.any(String) });
      expect((await hookjet.run(['status'])).stderr).toContain(`${stream.name} cannot be read`);
    });
    await stream.make();
    await stream.publishAll([event(3), event(4), event(5)]);
    expect(await upTo(5)).toEqual([1, 2, 3, 4, 5]);
  });
});

describe('what cannot be stored', () => {
  it('is kept as a refusal if it never can, and blocks nothing', async () => {
    const { workspace, event, upTo } = await createCustomer(api);
    const [other, stream] = await Promise.all([api.createWorkspace(), createStream(api, nats)]);
    await succeeded(stream.put({ workspaces: [workspace.id] }));
    await stream.publishAll([
      Buffer.from([0xff, 0]),
      '',
      event(1, { id: 'bad\0', reference: 'order-17' }),
      other.event(),
      event(2, { id: 'twice' }),
      event(3, { id: 'twice' }),
      event(4),
    ]);

    expect(await upTo(4)).toEqual([2, 4]);
    await stream.caughtUp();
    const kept = { kept: true, transport: 'source' };
    expect(await stream.refusals(5)).toMatchObject([
      { ...kept, code: 'MALFORMED_JSON' },
      { ...kept, code: 'MALFORMED_JSON' },
      { ...kept, code: 'VALIDATION_ERROR', workspace: workspace.id, reference: 'order-17' },
      { ...kept, code: 'WORKSPACE_NOT_FOUND', workspace: other.id },
      { ...kept, code: 'EVENT_ID_CONFLICT', event_id: 'twice' },
    ]);
  });

  it('waits unacked behind an ingest limit, in order, while other workspaces go on', async () => {
    const limited = await setUp({}, { ingest_limit: 1 });
    const { stream } = limited;
    const free = await createCustomer(api);
    await stream.publishAll([...upFrom(1, 200).map((n) => limited.event(n)), free.event(1)]);

    await free.upTo(1);
    const { lag, lag_seconds, waiting } = await stream.read();
    expect(Math.min(lag, waiting)).toBeGreaterThan(100);
    expect(lag_seconds).toBeGreaterThan(0);
    const labels = { source: stream.name };
    expect(await hookjet.metric('hookjet_source_lag_messages', labels)).toBeGreaterThan(100);
    const { sources } = await succeeded(api.get('/v1/status'));
    expect(sources.find(({ name }) => name === stream.name).lag).toBeGreaterThan(100);

    await stream.publish(limited.event(201));
    await succeeded(api.patch(limited.workspace.path, { ingest_limit: null }));
    expect(await limited.upTo(201)).toEqual(upFrom(1, 201));
    await stream.caughtUp();
    expect(await api.list('/v1/refusals', labels)).toEqual([]);
  });

  it('is recorded if its stream drops it while it waits', async () => {
    const { stream, event, upTo } = await setUp({}, { ingest_limit: 1 });
    await stream.publishAll(upFrom(1, 100).map((n) => event(n)));
    await upTo(10);
    await stream.manager.streams.purge(stream.name);
    const [first] = await stream.refusals(1);
    expect(first).toMatchObject({ code: 'MESSAGE_DROPPED', kept: false });
  });
});

describe('a map', () => {
  it('takes each field from the subject, a header or the body', async () => {
    const map = {
      workspace: 'headers."X-Tenant"',
      type: "join('.', subject[1:])",
      id: 'body.number',
      reference: "join('-', ['order', to_string(body.number)])",
      recipients: 'body.watchers',
      data: '{n: body.number, total: body.total}',
    };
    const { workspace, receiver, stream } = await setUp({ map });
    const body = '{"number": 9007199254740993, "total": 1.5, "watchers": [7, "u2"]}';
    await stream.publish(body, { subject: 'order.paid', headers: { 'x-tenant': workspace.id } });

    const [request] = await receiver.waitFor();
    expect(request.json()).toMatchObject({ id: '9007199254740993', type: 'order.paid' });
    expect(request.body.toString()).toContain('{"n":9007199254740993,"total":1.5}');
    const found = { reference: 'order-9007199254740993', recipient: '7' };
    await until(async () => (await api.list(`${workspace.path}/events`, found)).length === 1);
  });

  it('holds from its answer, and a retry goes by the new one', async () => {
    const map = { workspace: 'body.account', type: "'thing.happened'" };
    const { workspace, stream, upTo } = await setUp({ map });
    const headers = { Authorization: 'Bearer secret', 'X-Trace': 'a' };
    await stream.publish({ tenant: workspace.id, n: 1 }, { headers });
    const [{ id, detail }] = await stream.refusals(1);
    expect(detail).toBe('workspace: is required');
    expect((await api.get(`/v1/refusals/${id}`)).body).toMatchObject({
      subject: `${stream.name}.all`,
      body: JSON.stringify({ tenant: workspace.id, n: 1 }),
    });
    expect((await api.get(`/v1/refusals/${id}`)).body.headers).toEqual({ 'x-trace': 'a' });

    await succeeded(stream.put({ map: { ...map, workspace: 'body.tenant' } }));
    await stream.publish({ tenant: workspace.id, n: 2 });
    await upTo(2);
    const retry = () => succeeded(api.post('/v1/refusals/retry', { source: stream.name }));
    expect([await retry(), await retry()]).toEqual([
      { retried: 1, left: 0 },
      { retried: 0, left: 0 },
    ]);
    expect(await upTo(1)).toEqual([2, 1]);
  });
});

describe('the definition', () => {
  it.each([
    [{}, 'subject: is required'],
    [{ stream: 'absent' }, 'stream: does not exist'],
    [{ stream: 'a.b' }, 'stream: must be the name'],
    [{ stream: 'HOOKJET_EVENTS_0' }, "stream: is one of Hookjet's own"],
    [{ subject: 'a b' }, 'subject: must be words'],
    [{ subject: 'a.>.b' }, 'subject: must be words'],
    [{ subject: '>' }, 'subject: must begin with a word of your own'],
    [{ subject: '$JS.API.>' }, 'subject: must begin with a word of your own'],
    [{ subject: 'hookjet.publish' }, "subject: is among Hookjet's own"],
    [{ subject: 'a', start: 'soon' }, 'start: must be'],
    [{ subject: 'a', max_bytes: 2 ** 52 }, 'max_bytes: is refused by NATS'],
    [{ subject: 'a', map: { type: "'a'" } }, 'map.workspace: is required'],
    [{ subject: 'a', map: { workspace: 'body.w', type: 'order.paid' } }, 'map.type: reads "order"'],
    [{ subject: 'a', map: { workspace: 'body[', type: "'a'" } }, 'map.workspace: is not valid'],
    [{ subject: 'a', map: { workspace: 'f(body)', type: "'a'" } }, 'map.workspace: calls f()'],
  ])('%j is refused', async (source, cause) => {
    const { status, body } = await api.put('/v1/sources/refused', source);
    expect([status, body.detail]).toEqual([422, expect.stringContaining(cause)]);
    expect((await api.get('/v1/sources/refused')).status).toBe(404);
  });

  it("must fit the provider's stream, and cannot move", async () => {
    const { stream } = await setUp({ start: 'all' });
    expect((await stream.put({ subject: 'other.>' })).body.detail).toContain("stream's subjects");
    expect((await stream.put({ start: 'new' })).status).toBe(409);
    const before = await stream.read();
    expect(await succeeded(stream.put())).toEqual({ ...before, updated_at: expect.any(String) });
    const rival = await api.put('/v1/sources/rival', { subject: `${stream.name}.a` });
    expect(rival.body.detail).toContain(`captured by the stream ${stream.name}`);

    await succeeded(api.delete(stream.path));
    expect((await stream.manager.streams.info(stream.name)).state.consumer_count).toBe(0);
  });

  it('cannot drop a subject whose messages it has yet to store', async () => {
    const { stream, event } = await setUp({}, { ingest_limit: 1 });
    const [a, all] = ['a', 'all'].map((word) => ({ subject: `${stream.name}.${word}` }));
    await succeeded(stream.put(all));
    await stream.publishAll(upFrom(1, 200).map((n) => event(n)));
    expect((await stream.put(a)).body.code).toBe('SOURCE_HAS_MESSAGES');
    await succeeded(stream.put({ subject: `${stream.name}.*` }));
    await succeeded(api.delete(stream.path));
  });

  it("cannot take another installation's subjects or streams", async () => {
    const { streams } = await nats.jetstreamManager();
    await streams.add({ name: 'STAGING_FACTS', subjects: ['staging.facts'] });
    const refusal = async (source: object) => (await api.put('/v1/sources/x', source)).body.detail;
    expect(await refusal({ subject: 'staging.publish' })).toContain('namespace is "staging"');
    expect(await refusal({ stream: 'STAGING_FACTS' })).toContain("one of Hookjet's own");
  });

  it('without a stream gets one, which is not deleted with messages in it', async () => {
    const { event, upTo } = await createCustomer(api, { ingest_limit: 1 });
    const input = JSON.stringify({ subject: 'captured.>' });
    const made = await hookjet.run(['sources', 'put', 'own', '-', '--json'], { input });
    expect(JSON.parse(made.stdout)).toMatchObject({ stream: 'HOOKJET_SOURCE_own', lag: 0 });
    for (const n of upFrom(1, 100)) nats.publish('captured.a', JSON.stringify(event(n)));
    expect((await upTo(10)).slice(0, 10)).toEqual(upFrom(1, 10));

    expect((await api.delete('/v1/sources/own')).body.code).toBe('SOURCE_HAS_MESSAGES');
    expect((await hookjet.run(['sources', 'delete', 'own', '--force'])).code).toBe(0);
    const { streams } = await nats.jetstreamManager();
    await expect(streams.info('HOOKJET_SOURCE_own')).rejects.toThrow('stream not found');
  });
});
