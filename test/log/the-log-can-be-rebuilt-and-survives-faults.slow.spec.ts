import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { encodeFact, newStamp } from '@hookjet/records';
import {
  eventually,
  type Hookjet,
  type Receiver,
  startHookjet,
  startReceiver,
  succeeded,
  temporaryDirectory,
  until,
  type Workspace,
} from '../support';
import { type MailServer, startMailServer } from '../support/mail-server';

let hookjet: Hookjet;
let mail: MailServer;
let receiver: Receiver;

beforeAll(async () => {
  mail = await startMailServer();
  receiver = await startReceiver({ reply: ({ target }) => Number(target.split('/').at(-1)) });
  hookjet = await startHookjet({
    HOOKJET_SMTP_URL: mail.url,
    HOOKJET_MAIL_FROM: 'hooks@example.test',
    HOOKJET_OPERATIONS_WORKSPACE: 'ops',
    HOOKJET_PARTITIONS: '1',
  });
});
afterAll(() => receiver.close());

const answering = (status: number) => ({ url: `${receiver.url}/${status}` });

const idle = () =>
  until(async () => {
    const { log } = await succeeded(hookjet.api.get('/v1/status'));
    return log.lag_messages === 0 && log.notices_waiting === 0;
  });

async function answers(ws: Workspace) {
  const { api } = hookjet;
  const events = await api.list(`${ws.path}/events`);
  return Promise.all([
    ...(await ws.deliveries()).map(({ id }) => ws.delivery(id)),
    ...events.map(({ id }) => succeeded(api.get(`${ws.path}/events/${id}`))),
    api.list(`${ws.path}/endpoints`),
    ws.counts(),
  ]);
}

test('a rebuild gives the same answers, revives nothing and tells nobody', async () => {
  const { api } = hookjet;
  const ops = await api.createWorkspace({ id: 'ops' });
  await ops.createEndpoint(answering(204));
  const ws = await api.createWorkspace({ profile: { retry: { delays: ['10ms', '1h'] } } });
  const brief = await api.createWorkspace({ profile: { log_retention: '1s' } });
  await ws.createUser({ admin: true });
  await brief.createEndpoint(answering(200));
  await brief.publish();
  const [good, , gone, deleted] = [
    await ws.createEndpoint(answering(200)),
    await ws.createEndpoint(answering(500)),
    await ws.createEndpoint(answering(410)),
    await ws.createEndpoint(answering(200)),
  ];
  await ws.publish({ reference: 'r', recipients: [{ user_id: 'u' }] });
  await ws.waitForDelivery({ state: 'failed' }, (each) => each.attempt_count === 2);
  await ws.waitForDelivery({ endpoint_id: deleted.id, state: 'succeeded' });
  const first = await ws.waitForDelivery({ endpoint_id: good.id, state: 'succeeded' });
  await succeeded(api.post(`${ws.path}/deliveries/${first.id}/redeliver`));
  await succeeded(api.post(`${ws.path}/endpoints/${good.id}/test`));
  await until(() => mail.mails.length === 1);
  await succeeded(api.patch(`${ws.path}/endpoints/${gone.id}`, { status: 'active' }));
  await succeeded(api.delete(`${ws.path}/endpoints/${deleted.id}`));
  await until(async () => (await ops.deliveries({ state: 'succeeded' })).length === 2);
  await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === 3);
  const expiring = await brief.waitForDelivery({ state: 'succeeded' });
  await until(() => Date.now() > Date.parse(expiring.created_at) + 1000);
  await idle();
  const [before, requests] = [await answers(ws), receiver.requests.length];

  const expectAsBefore = async () => {
    await eventually(async () => expect(await answers(ws)).toEqual(before));
    await idle();
    expect(await brief.deliveries()).toEqual([]);
    expect(await hookjet.query('select from log_deliveries')).toHaveLength(7);
    expect(await api.list(`${ops.path}/events`)).toHaveLength(2);
    expect([receiver.requests.length, mail.mails.length]).toEqual([requests, 1]);
  };
  const tables = 'log_deliveries, log_contents, log_bodies, log_events, log_recipients';
  await hookjet.query(`truncate ${tables}`);
  expect(await ws.deliveries()).toEqual([]);
  expect(await hookjet.stack.run(['rebuild-log'])).toMatchObject({ code: 0 });
  expect(await answers(ws)).toEqual(before);
  await expectAsBefore();

  await hookjet.query(`update log_deliveries set event_type = 'spoilt', state = 'succeeded';
    update log_contents set data = 'spoilt'; update log_bodies set body = 'spoilt';
    update log_events set reference = 'spoilt'`);
  expect(await hookjet.stack.run(['rebuild-log'])).toMatchObject({ code: 0 });
  await expectAsBefore();

  await hookjet.query(`truncate log_cursors, log_count_changes, log_counts, ${tables}`);
  // The deleted endpoint's delivery had been counted.
  (before.at(-1) as { succeeded: number }).succeeded -= 1;
  await expectAsBefore();
});

test('the whole log is there at every moment of a rebuild', async () => {
  const ws = await hookjet.api.createWorkspace();
  await ws.createEndpoint(answering(200));
  await ws.publishMany(500);
  await until(async () => (await ws.counts()).succeeded === 500);

  let result: unknown;
  void hookjet.stack.run(['rebuild-log']).then((each) => (result = each));
  const seen = new Set<string>();
  while (!result) {
    const listed = await ws.deliveries({ state: 'succeeded' });
    const { body } = await ws.delivery(listed[0].id);
    seen.add([listed.length, (await ws.counts()).succeeded, JSON.parse(body).data.n].join());
  }
  expect([result, [...seen]]).toMatchObject([{ code: 0 }, ['500,500,499']]);
});

test('a bad fact is set aside, and takes nothing else with it', async () => {
  const ws = await hookjet.api.createWorkspace();
  await ws.createEndpoint(answering(200));
  const [owner] = await hookjet.query(
    `select e.workspace_uid::float8 as workspace, e.uid::float8 as endpoint
     from endpoints e join workspaces w on w.uid = e.workspace_uid where w.id = $1`,
    [ws.id],
  );
  const update = (eventId: string, fields = {}) => {
    const stamp = newStamp();
    const delivery = { ...owner, stamp, acceptance: stamp, eventId, eventType: 't', bodyKey: '' };
    return { delivery, state: 'succeeded' as const, attemptCount: 1, ...fields };
  };
  const deliveries = [update('nul\0'), update('sound'), update('huge', { attemptCount: 1e99 })];
  const nats = await hookjet.nats.connect();
  await nats.request('hookjet.facts.0', Buffer.from('not a frame'));
  await nats.request('hookjet.facts.0', encodeFact({ kind: 'updates', deliveries, endpoints: [] }));
  await nats.close();
  const { id } = await ws.publish();

  await ws.waitForDelivery({ event_id: id, state: 'succeeded' });
  expect((await ws.deliveries()).map((each) => each.event_id)).toEqual([id, 'sound']);
  await eventually(async () =>
    expect(await hookjet.api.list('/v1/set-aside', { limit: '1' })).toMatchObject([
      { stream: 'HOOKJET_FACTS_0', reason: expect.stringContaining('is not a valid') },
      { stream: 'HOOKJET_FACTS_0', reason: expect.stringContaining('format version') },
    ]),
  );
  expect(await hookjet.metric('hookjet_set_aside_total', { stream: 'facts' })).toBe(2);

  expect(await succeeded(hookjet.api.post('/v1/set-aside/retry'))).toEqual({ retried: 1, left: 1 });
  await until(async () => (await hookjet.metric('hookjet_set_aside_total')) === 3);
  expect(await hookjet.api.list('/v1/set-aside')).toHaveLength(2);
});

test('a recovery that a crash cuts short is finished, under the same delivery ids', async () => {
  const ws = await hookjet.api.createWorkspace();
  const endpoint = await ws.createEndpoint({ ...answering(202), status: 'disabled' });
  const path = `${ws.path}/endpoints/${endpoint.id}`;
  const since = new Date().toISOString();
  const ids = await ws.publishMany(1100);
  await until(async () => (await ws.deliveries({ state: 'cancelled' })).length === 1100);
  await succeeded(hookjet.api.patch(path, { status: 'active' }));

  const { id, total } = await succeeded(hookjet.api.post(`${path}/recover`, { since }));
  expect(total).toBe(1100);
  const where = ({ target }) => target.endsWith('/202');
  await receiver.waitFor(1, { where });
  await hookjet.kill();
  await hookjet.start();

  await eventually(async () =>
    expect(await succeeded(hookjet.api.get(`${path}/recoveries/${id}`))).toMatchObject({
      state: 'completed',
      succeeded: 1100,
    }),
  );
  const received = receiver.requests.filter(where).map((each) => each.json().id);
  expect(new Set(received)).toEqual(new Set(ids));
  expect(await ws.deliveries()).toHaveLength(2200);
});

describe('a rebuild keeps what the streams do not cover', () => {
  let ws: Workspace;
  let flaky: Receiver;

  async function publishAndFail(id: string) {
    flaky.replyWith(500);
    await ws.publish({ id, recipients: [{ user_id: 'u' }] });
    return ws.waitForDelivery({ event_id: id, state: 'dead' });
  }

  async function withNatsStopped(change: () => unknown) {
    await hookjet.stop();
    await hookjet.nats.stop();
    await change();
    await hookjet.nats.start();
  }

  async function expectRebuildToKeep(before: unknown) {
    const { code, stdout } = await hookjet.stack.run(['rebuild-log']);
    expect(await answers(ws)).toEqual(before);
    expect([code, stdout]).toEqual([0, expect.stringContaining('were kept')]);
  }

  beforeEach(async () => {
    flaky = await startReceiver();
    ws = await hookjet.api.createWorkspace({ profile: { retry: { delays: [] } } });
    await ws.createEndpoint({ url: flaky.url });
  });

  test('after NATS has lost its store', async () => {
    const old = await publishAndFail('old');
    const before = await answers(ws);
    await withNatsStopped(hookjet.nats.wipe);
    await hookjet.start();
    await expectRebuildToKeep(before);

    await publishAndFail('new');
    flaky.replyWith(200);
    await succeeded(hookjet.api.post(`${ws.path}/deliveries/${old.id}/retry`));
    const retried = await ws.waitForDelivery({ event_id: 'old', state: 'succeeded' });
    expect(retried).toMatchObject({ body: old.body, attempts: { length: 2 } });
    await expectRebuildToKeep(await answers(ws));
    expect(await hookjet.api.list(`${ws.path}/events`, { recipient: 'u' })).toHaveLength(2);
  });

  test('after NATS was restored from an older copy', async () => {
    const [store, copy] = [
      join(hookjet.nats.nodes[0].directory, 'jetstream'),
      temporaryDirectory(),
    ];
    const early = await publishAndFail('early');
    await withNatsStopped(() => cpSync(store, copy, { recursive: true }));
    await hookjet.start();
    await publishAndFail('between');
    flaky.replyWith(200);
    await succeeded(hookjet.api.post(`${ws.path}/deliveries/${early.id}/retry`));
    await ws.waitForDelivery({ event_id: 'early', state: 'succeeded' });
    await withNatsStopped(async () => {
      await hookjet.nats.wipe();
      cpSync(copy, store, { recursive: true });
    });
    await hookjet.start();
    await publishAndFail('late');
    await expectRebuildToKeep(await answers(ws));
  });
});
