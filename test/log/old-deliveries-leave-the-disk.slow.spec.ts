import {
  eventually,
  type Hookjet,
  type Receiver,
  startHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';

let hookjet: Hookjet;
let receiver: Receiver;

beforeAll(async () => {
  receiver = await startReceiver({ reply: ({ text }) => (text.includes('refuse') ? 500 : 200) });
  hookjet = await startHookjet({ HOOKJET_RETENTION_INTERVAL: '200ms', HOOKJET_PARTITIONS: '1' });
});
afterAll(() => receiver.close());

const number = async (sql: string) => Number(Object.values((await hookjet.query(sql))[0])[0]);
const bytesOnDisk = () =>
  number(`select sum(pg_total_relation_size(oid)) from pg_class
          where relname like 'log\\_%' and relkind = 'r'`);
const rows = () =>
  Promise.all(
    ['deliveries', 'contents', 'events', 'recipients'].map((name) =>
      number(`select count(*) from log_${name}`),
    ),
  );

test('finished rows leave the disk, and a waiting delivery keeps its body', async () => {
  const { api } = hookjet;
  const document = { extends: 'standard', retry: { delays: ['1h'] } };
  const profile = await api.createProfile(document);
  const ws = await api.createWorkspace({ profile });
  const keeper = await api.createWorkspace();
  await Promise.all([ws, keeper].map((each) => each.createEndpoint({ url: receiver.url })));
  await keeper.publish();
  const data = { filler: 'x'.repeat(20_000) };
  await ws.publishMany(300, () => ({ data, recipients: [{ user_id: 'u' }] }));
  await ws.publish({ data: { please: 'refuse' } });
  const waiting = await ws.waitForDelivery({ state: 'failed' });
  await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === 300);
  const full = await bytesOnDisk();
  expect(full).toBeGreaterThan(6_000_000);

  await succeeded(
    api.put(`/v1/profiles/${profile}?force=true`, { ...document, log_retention: '1s' }),
  );
  await eventually(async () => expect(await rows()).toEqual([2, 2, 2, 0]));
  await eventually(async () => expect(await bytesOnDisk()).toBeLessThan(full / 5));
  expect(await ws.delivery(waiting.id)).toEqual(waiting);
  expect(await keeper.deliveries()).toMatchObject([{ state: 'succeeded' }]);

  await succeeded(api.delete(ws.path));
  await succeeded(api.delete(keeper.path));
  expect(await rows()).toEqual([0, 0, 0, 0]);
});

test('deleting an endpoint deletes its log, but not a body that another shares', async () => {
  const ws = await hookjet.api.createWorkspace();
  const first = await ws.createEndpoint({ url: receiver.url });
  const second = await ws.createEndpoint({ url: receiver.url });
  await ws.publish();
  await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === 2);

  await succeeded(hookjet.api.delete(`${ws.path}/endpoints/${first.id}`));
  expect(await rows()).toEqual([1, 1, 1, 0]);
  expect((await ws.waitForDelivery()).body).toBe(receiver.requests.at(-1).text);

  // As if the process had died between deleting an endpoint and erasing its log.
  await hookjet.query('delete from endpoints where id = $1', [second.id]);
  await hookjet.restart();
  await eventually(async () => expect(await rows()).toEqual([0, 1, 1, 0]));
});

test('retention counts from the end, however long a delivery took and however it ended', async () => {
  const { api } = hookjet;
  const [late, slow] = ['7s', '1h'].map((delay) => ({
    retry: { delays: [delay], jitter: 0 },
    log_retention: '6s',
  }));
  const ws = await api.createWorkspace({ profile: late });
  const mending = await startReceiver({ reply: [500, 200] });
  const dying = await ws.createEndpoint({ url: receiver.url });
  await ws.createEndpoint({ url: mending.url });
  const off = await ws.createEndpoint({
    url: receiver.url,
    profile: await api.createProfile(slow),
  });
  const since = new Date().toISOString();
  const { id } = await ws.publish({ data: { please: 'refuse' } });
  await mending.waitFor(2);
  await succeeded(api.patch(`${ws.path}/endpoints/${off.id}`, { status: 'disabled' }));

  const states = async () => (await ws.deliveries()).map(({ state }) => state).sort();
  await eventually(async () => expect(await states()).toEqual(['cancelled', 'dead', 'succeeded']), {
    timeout: 15_000,
  });
  expect((await api.get(`${ws.path}/events/${id}`)).status).toBe(200);
  const recovery = await api.post(`${ws.path}/endpoints/${dying.id}/recover`, { since });
  expect(recovery.body).toMatchObject({ total: 1 });

  await eventually(async () =>
    expect((await ws.deliveries()).filter(({ redelivery }) => !redelivery)).toEqual([]),
  );
});

test('tables are dropped whole, while a longer retention, a wait and the charts hold', async () => {
  const own = await startHookjet({ HOOKJET_RETENTION_INTERVAL: '500ms', HOOKJET_PARTITIONS: '2' });
  const document = { extends: 'standard', log_retention: '40s', retry: { delays: ['1h'] } };
  const profile = await own.api.createProfile(document);
  const brief = await own.api.createWorkspace({ profile });
  const longer = await own.api.createWorkspace({ profile: { log_retention: '2m' } });
  await Promise.all([brief, longer].map((ws) => ws.createEndpoint({ url: receiver.url })));
  await brief.publishMany(200, () => ({ data: { filler: 'x'.repeat(5000) } }));
  await brief.publish({ data: { please: 'refuse' } });
  await longer.publish({ recipients: [{ user_id: 'u' }] });
  const waiting = await brief.waitForDelivery({ state: 'failed' });
  const kept = await longer.waitForDelivery({ state: 'succeeded' });
  const tables = await own.query(`select 'log_deliveries_' || id as name, ends from log_segments
    where ends > ${Date.parse(waiting.created_at)} order by ends desc`);
  const names = tables.map(({ name }) => name);

  // A segment is dropped no sooner than 5 seconds after its end, and a lone remainder may stay.
  await until(() => Date.now() > Number(tables[0].ends) + 6000);
  await longer.publish();
  const shorter = { ...document, log_retention: '1s' };
  await succeeded(own.api.put(`/v1/profiles/${profile}?force=true`, shorter));
  const left = () => own.query('select from pg_class where relname = any($1)', [names]);
  await eventually(async () => expect(await left()).toEqual([]));
  await eventually(async () => expect(await brief.deliveries()).toHaveLength(1));
  const dryRun = { event_types: ['*'], dry_run: true };
  const answers = [brief, longer].map(({ path }) => own.api.post(`${path}/erasures`, dryRun));
  expect((await Promise.all(answers)).map(({ body }) => body.may_find_more)).toEqual([true, false]);
  expect([await brief.delivery(waiting.id), await longer.delivery(kept.id)]).toEqual([
    waiting,
    kept,
  ]);
  expect(await own.api.list(`${longer.path}/events`, { recipient: 'u' })).toHaveLength(1);
  expect(await brief.counts()).toEqual({ succeeded: 200, failed: 1, pending: 0, cancelled: 0 });

  receiver.replyWith(200);
  await succeeded(own.api.post(`${brief.path}/deliveries/${waiting.id}/retry`));
  await eventually(async () =>
    expect(await brief.counts()).toMatchObject({ succeeded: 201, failed: 0 }),
  );
  expect(receiver.requests.at(-1).text).toBe(waiting.body);
  await own.close();
});
