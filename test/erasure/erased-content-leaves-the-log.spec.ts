import { eventIds, sharedHookjet, startReceiver, succeeded, uniqueName, until } from '../support';
import { tablesHolding } from '../support/dump';
import { completed, erase, erasedIn, eventsOf, logged } from './jobs';

const hookjet = sharedHookjet();
const { api } = hookjet;

test.concurrent('with its additions, replies and redeliveries, and the rows stay', async () => {
  const [data, addition, reply] = ['data', 'addition', 'reply'].map(uniqueName);
  const receiver = await startReceiver({
    reply: ({ text }) => ({ body: text.includes(data) ? reply : 'thanks' }),
  });
  const workspace = await api.createWorkspace();
  await workspace.createUser({ id: 'ann' });
  await workspace.createEndpoint({ url: receiver.url, scope: 'user', user_id: 'ann' });
  const to = (own: string) => [{ user_id: 'ann', data: { own } }];
  await workspace.publish({ id: 'gone', data: { data }, recipients: to(addition) });
  await workspace.publish({ id: 'kept', recipients: to('stays') });
  const first = await workspace.waitForDelivery({ event_id: 'gone', state: 'succeeded' });
  await succeeded(api.post(`${workspace.path}/deliveries/${first.id}/redeliver`));
  await logged(workspace, 3, 'succeeded');
  for (const text of [data, addition, reply]) {
    expect(await tablesHolding(hookjet, text)).not.toEqual([]);
  }

  expect(await erase(workspace, { event_ids: ['gone'] })).toMatchObject({ total: 1, done: 1 });

  expect(await tablesHolding(hookjet, data, addition, reply)).toEqual([]);
  const rows = await workspace.deliveries({ event_id: 'gone' });
  expect(rows).toHaveLength(2);
  for (const { id } of rows) {
    expect(await workspace.delivery(id)).toMatchObject({
      state: 'succeeded',
      erased: true,
      body: null,
      attempts: [{ response_status: 200, response_excerpt: null }],
    });
    for (const verb of ['retry', 'redeliver']) {
      const { status, body } = await api.post(`${workspace.path}/deliveries/${id}/${verb}`);
      expect([status, body.code]).toEqual([409, 'BODY_UNAVAILABLE']);
    }
  }
  expect(await workspace.waitForDelivery({ event_id: 'kept' })).toMatchObject({
    erased: false,
    body: expect.stringContaining('stays'),
  });
  expect(await erasedIn(workspace)).toEqual(['gone']);
});

test.concurrent("a test's reply leaves the answer that its Idempotency-Key kept", async () => {
  const receiver = await startReceiver({ reply: () => ({ body: 'an echo' }) });
  const workspace = await api.createWorkspace();
  const { id } = await workspace.createEndpoint({ url: receiver.url });
  const send = (key: string) =>
    api.post(
      `${workspace.path}/endpoints/${id}/test`,
      {},
      { headers: { 'idempotency-key': `${id} ${key}` } },
    );
  const [gone, kept] = [await send('gone'), await send('kept')];
  expect(gone.body.response_excerpt).toBe('an echo');

  await erase(workspace, { event_ids: [gone.body.event_id] });
  expect((await send('gone')).body.code).toBe('IDEMPOTENT_ANSWER_LOST');
  expect((await send('kept')).body).toEqual(kept.body);
  expect(receiver.requests).toHaveLength(2);
});

test.concurrent('a recovery neither sends nor counts it', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  const endpoint = `${workspace.path}/endpoints/${(await workspace.createEndpoint({ url: receiver.url })).id}`;
  await succeeded(api.patch(endpoint, { status: 'disabled' }));
  const [gone, kept] = await workspace.publishMany(2);
  await logged(workspace, 2, 'cancelled');
  await erase(workspace, { event_ids: [gone] });
  await succeeded(api.patch(endpoint, { status: 'active' }));

  const { id, total } = await succeeded(api.post(`${endpoint}/recover`, { since: '2020-01-01' }));
  await until(
    async () => (await api.get(`${endpoint}/recoveries/${id}`)).body.state === 'completed',
  );
  expect([total, eventIds(receiver.requests)]).toEqual([1, [kept]]);
});

test.concurrent('each field of a selection narrows it', async () => {
  const workspace = await api.createWorkspace();
  const key = await api.createProducerKey();
  await workspace.publish({ id: 'a', type: 'invoice.paid', reference: 'r1' });
  await workspace.publish({ id: 'b', type: 'invoice.line.added', recipients: [{ user_id: '7' }] });
  const c = workspace.event({ id: 'c', type: 'invoice', reference: 'r1' });
  await succeeded(api.as(key.token).post('/v1/events', c));
  const events = await until(() => eventsOf(workspace).then((all) => all.length === 3 && all));
  const ofB = events[1].accepted_at;

  const selected = async (selection: object) => {
    const answer = await api.post(`${workspace.path}/erasures`, { ...selection, dry_run: true });
    expect([answer.status, answer.body.total]).toEqual([200, answer.body.sample.length]);
    return answer.body.sample.map(({ id }) => id).join('');
  };
  expect(await selected({ event_types: ['invoice.*'] })).toBe('ba');
  expect(await selected({ event_types: ['invoice', 'invoice.line.*'] })).toBe('cb');
  expect(await selected({ event_ids: ['a', 'c', 'z'] })).toBe('ca');
  expect(await selected({ reference: 'r1' })).toBe('ca');
  expect(await selected({ recipient: 7 })).toBe('b');
  expect(await selected({ producer_key_id: key.id })).toBe('c');
  expect(await selected({ since: ofB })).toBe('cb');
  expect(await selected({ until: ofB })).toBe('a');
  expect(await selected({ reference: 'r1', event_types: ['invoice.*'] })).toBe('a');
  expect([await erasedIn(workspace), await api.list(`${workspace.path}/jobs`)]).toEqual([[], []]);
});

test.concurrent(
  "the operator's job crosses workspaces, and then forgets whom it named",
  async () => {
    const recipient = uniqueName('person');
    const workspaces = await Promise.all([1, 2, 3].map(() => api.createWorkspace()));
    for (const workspace of workspaces) {
      await workspace.publish({ id: 'theirs', recipients: [{ user_id: recipient }] });
      await workspace.publish({ id: 'other' });
    }
    const run = async (selection: object) =>
      completed(api, await succeeded(api.post('/v1/erasures', { recipient, ...selection })));

    expect(await run({ workspaces: [workspaces[0].id] })).toMatchObject({
      done: 1,
      workspace: null,
    });
    expect(await Promise.all(workspaces.map(erasedIn))).toEqual([['theirs'], [], []]);
    const job = await run({});
    expect(job).toMatchObject({ total: 2, done: 2 });
    expect(await Promise.all(workspaces.map(erasedIn))).toEqual([
      ['theirs'],
      ['theirs'],
      ['theirs'],
    ]);
    expect(await api.list(`${workspaces[2].path}/audit-log`, { target_id: job.id })).toMatchObject([
      { action: 'events.erased', details: { events: 1 } },
    ]);
    const tables = await tablesHolding(hookjet, recipient);
    expect(tables.filter((name) => !name.startsWith('log_'))).toEqual([]);
  },
);
