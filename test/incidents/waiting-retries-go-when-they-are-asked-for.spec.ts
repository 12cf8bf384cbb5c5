import { type Json, sharedHookjet, startReceiver, succeeded, until } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
const HOUR = 3_600_000;
const SLOW = {
  retry: { delays: ['1h', '5h'], jitter: 0 },
  pause_after: null,
  headers: { 'x-attempt': '{attempt}' },
};

/** An endpoint at which `waiting` of the events have failed once. */
async function afterOutage({
  events = 6,
  waiting = undefined,
  profile = {},
  fields = {},
  reply = 500 as Json,
} = {}) {
  const receiver = await startReceiver({ reply });
  const ws = await api.createWorkspace({ profile: { ...SLOW, ...profile } });
  const owner = await ws.createMember();
  const mine = { url: receiver.url, scope: 'user', user_id: owner.id, ...fields };
  const endpoint = await ws.createEndpoint(mine);
  const ids = await ws.publishMany(events, (n) => ({
    type: n % 2 ? 'invoice.paid' : 'order.placed',
    reference: `ref-${n % 3}`,
    recipients: [{ user_id: owner.id }],
  }));
  const failed = () => ws.deliveries({ state: 'failed' });
  await until(async () => (await failed()).length === (waiting ?? events));
  const before = receiver.requests.length;
  const path = `${ws.path}/endpoints/${endpoint.id}`;
  const route = `${path}/retry-waiting`;
  const ended = (job: Json) =>
    until(async () => {
      const now = await succeeded(owner.api.get(`${ws.path}/jobs/${job.id}`));
      return now.state !== 'running' && now;
    });
  return {
    ...{ ws, owner, receiver, endpoint, ids, path, route, failed },
    run: async (body?: object) => ended(await succeeded(api.post(route, body))),
    since: () => receiver.requests.slice(before),
    arrived: async (count: number) =>
      until(async () => {
        const found = await ws.deliveries({ state: 'succeeded' });
        return found.length >= count && found.map(({ event_id }) => event_id).sort();
      }),
  };
}

test('each goes once as its next attempt, after a dry run that changed nothing', async () => {
  const { ws, owner, receiver, endpoint, ids, route, since, arrived, failed } = await afterOutage();
  receiver.replyWith(200);
  const times = await failed();
  const dry = await owner.api.post(route, { dry_run: true });
  expect(dry).toMatchObject({ status: 200, body: { total: 6 } });
  expect(dry.body.sample.map(({ id }) => id).sort()).toEqual(ids.toSorted());
  expect(await failed()).toEqual(times);

  const { status, body: job } = await owner.api.post(route);
  expect(status).toBe(202);
  expect(job).toMatchObject({ kind: 'retry_waiting', total: 6, endpoint_id: endpoint.id });
  expect(await arrived(6)).toEqual(ids.toSorted());
  expect(since().map(({ headers }) => headers['x-attempt'])).toEqual(Array(6).fill('2'));
  const read = async () => (await owner.api.get(`${ws.path}/jobs/${job.id}`)).body;
  await until(async () => (await read()).state === 'completed');
  expect(await read()).toMatchObject({ total: 6, done: 6 });
  expect(await api.list(`${ws.path}/audit-log`)).toContainEqual(
    expect.objectContaining({ action: 'retry_waiting.requested', target_id: job.id }),
  );
});

test('one that fails again waits its next delay, and the log says so', async () => {
  const { run, failed, since } = await afterOutage();
  expect(await run({})).toMatchObject({ state: 'completed', total: 6, done: 6 });
  await until(async () => (await failed()).filter((each) => each.attempt_count === 2).length === 6);
  for (const { next_attempt_at } of await failed()) {
    expect(Math.round((Date.parse(next_attempt_at) - since()[0].at) / HOUR)).toBe(5);
  }
  expect(since()).toHaveLength(6);
});

test('a suspended endpoint waits, with the selected retries shown as due', async () => {
  const { receiver, ids, path, run, failed, since, arrived } = await afterOutage();
  receiver.replyWith(200);
  await succeeded(api.patch(path, { suspended: true }));
  expect(await run({ reference: 'ref-0' })).toMatchObject({ total: 2, done: 2 });
  expect(await run({ event_types: ['invoice.*'], event_ids: [ids[1], ids[2]] })).toMatchObject({
    total: 1,
  });
  const selected = [ids[0], ids[1], ids[3]].sort();
  const due = (await failed()).filter((each) => Date.parse(each.next_attempt_at) <= Date.now());
  expect(due.map(({ event_id }) => event_id).sort()).toEqual(selected);
  expect(since()).toEqual([]);

  await succeeded(api.patch(path, { suspended: false }));
  expect(await arrived(3)).toEqual(selected);
  expect(await run()).toMatchObject({ total: 3 });
  await arrived(6);
  expect(since()).toHaveLength(6);
});

test('a selection is forgotten once its retries have gone', async () => {
  const { ws, owner, receiver, run, arrived } = await afterOutage();
  receiver.replyWith(200);
  expect(await run({ recipient: owner.id })).toMatchObject({ total: 6 });
  await arrived(6);
  await run({ reference: 'none' });
  const kept = `select selection->>'reference' as reference from hastenings
    where workspace_uid = (select uid from workspaces where id = $1)`;
  await until(async () => (await hookjet.query(kept, [ws.id])).length === 1);
  expect(await hookjet.query(kept, [ws.id])).toEqual([{ reference: 'none' }]);
});

const ONE_AT_A_TIME = { concurrency: 1 };

test.each([
  ['is ordered', { fields: { ordered: true }, waiting: 1 }],
  [
    'is paused',
    {
      profile: { ...ONE_AT_A_TIME, pause_after: { failures: 2, probe_interval: '1h' } },
      waiting: 2,
    },
  ],
  [
    'asked for a wait',
    {
      profile: ONE_AT_A_TIME,
      reply: { status: 429, headers: { 'retry-after': '3600' } },
      waiting: 1,
    },
  ],
])('an endpoint that %s gets all that it has not had', async (_how, outage) => {
  const { receiver, ids, run, since, arrived } = await afterOutage(outage);
  receiver.replyWith(200);
  await run();
  expect(await arrived(6)).toEqual(ids.toSorted());
  expect(since()).toHaveLength(6);
});

test('an erased event is neither counted nor sent', async () => {
  const { ws, receiver, ids, run, since, arrived } = await afterOutage();
  receiver.replyWith(200);
  await succeeded(api.post(`${ws.path}/erasures`, { reference: 'ref-0' }));
  await until(async () => (await ws.deliveries({ state: 'cancelled' })).length === 2);
  expect(await run()).toMatchObject({ total: 4, done: 4 });
  expect(await arrived(4)).toEqual([ids[1], ids[2], ids[4], ids[5]].sort());
  expect(since()).toHaveLength(4);
});

test('it is refused for another member, bad input, and an endpoint that is off', async () => {
  const { ws, path, route, since } = await afterOutage({ events: 1 });
  const codeOf = async (answer) => `${(await answer).status} ${(await answer).body.code}`;
  expect(await codeOf((await ws.createMember()).api.post(route))).toBe('404 ENDPOINT_NOT_FOUND');
  const admin = await ws.createMember({ admin: true });
  expect(await codeOf(admin.api.post(route))).toBe('403 NOT_ENDPOINT_OWNER');
  for (const body of [{ only: 'all' }, { event_types: [] }, { since: 'soon' }]) {
    const { status, body: problem } = await api.post(route, body);
    expect([status, problem.errors[0].location]).toEqual([422, Object.keys(body)[0]]);
  }
  await succeeded(api.patch(path, { status: 'disabled' }));
  expect(await codeOf(api.post(route))).toBe('409 ENDPOINT_DISABLED');
  expect(since()).toEqual([]);
});
