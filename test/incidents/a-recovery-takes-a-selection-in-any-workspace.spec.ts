import { eventIds, sharedHookjet, succeeded, until } from '../support';
import { endOf, missingEndpoint, SINCE_EVER } from './missing-endpoints';
import { replayTarget } from './replays';

const hookjet = sharedHookjet();
const { api } = hookjet;

test.concurrent('it recovers each endpoint that is on, and counts what it leaves', async () => {
  const all = await Promise.all([3, 2, 4, 5, 1].map((count) => missingEndpoint(api, count)));
  const [one, two, off, blocked, unnamed] = all;
  await Promise.all([one, two, blocked, unnamed].map(({ turnOn }) => turnOn()));
  await succeeded(api.patch(blocked.ws.path, { webhooks_enabled: false }));
  one.receiver.replyWith(500);
  await succeeded(api.post(`${one.path}/test`));
  one.receiver.replyWith(200);
  const selection = { workspaces: [one, two, off, blocked].map(({ ws }) => ws.id) };
  const counts = { left_disabled: 4, left_blocked: 5 };

  const dryRun = await api.post('/v1/recoveries', { ...selection, dry_run: true });
  expect(dryRun).toMatchObject({ status: 200, body: { total: 5, counts } });
  expect(dryRun.body.sample.map(({ id }) => id).sort()).toEqual([...one.ids, ...two.ids].sort());
  expect(await api.list(`${one.path}/recoveries`)).toEqual([]);

  const { status, body: job } = await api.post('/v1/recoveries', selection);
  expect([status, job]).toMatchObject([202, { kind: 'recovery', total: 5, counts }]);
  expect(await endOf(api, job)).toMatchObject({ state: 'completed', total: 5, done: 5, counts });
  expect(
    eventIds(await one.receiver.waitFor(4))
      .slice(1)
      .sort(),
  ).toEqual(one.ids.toSorted());
  expect(eventIds(await two.receiver.waitFor(2)).sort()).toEqual(two.ids.toSorted());
  expect(await api.list(`${two.path}/recoveries`)).toMatchObject([{ job_id: job.id, queued: 2 }]);
  expect(await unnamed.ws.deliveries()).toHaveLength(1);
  expect(await succeeded(api.post('/v1/recoveries', selection))).toMatchObject({ total: 0 });

  const admin = await one.ws.createMember({ admin: true });
  expect((await admin.api.post('/v1/recoveries', selection)).status).toBe(403);
  expect((await api.post('/v1/recoveries', {})).body.code).toBe('EMPTY_SELECTION');
});

test.concurrent("one endpoint's recovery takes a selection, and is a job", async () => {
  const { ws, receiver, endpoint, path, ids, turnOn } = await missingEndpoint(api, 6, (n) => ({
    type: n % 2 ? 'invoice.paid' : 'user.created',
    reference: `r${n}`,
  }));
  await turnOn();
  await endOf(api, await succeeded(api.post(`${ws.path}/erasures`, { reference: 'r5' })));
  const selection = { event_types: ['invoice.*'], until: null };

  expect(await api.post(`${path}/recover`, { ...selection, dry_run: true })).toMatchObject({
    status: 200,
    body: { total: 2, sample: [{ id: ids[3] }, { id: ids[1] }] },
  });
  const recovery = await succeeded(api.post(`${path}/recover`, selection));
  expect(recovery).toMatchObject({ kind: 'recovery', job_id: recovery.id, total: 2 });
  const job = await endOf(api, recovery);
  expect(job).toMatchObject({ id: recovery.id, endpoint_id: endpoint.id, done: 2 });
  expect(await api.list(`${ws.path}/jobs`, { kind: 'recovery' })).toEqual([job]);
  expect(eventIds(await receiver.waitFor(2)).sort()).toEqual([ids[1], ids[3]].sort());
  expect(await succeeded(api.get(`${path}/missed`))).toMatchObject({ total: 3 });
});

test.concurrent('several at once, of either kind, send each event once', async () => {
  const { ws, receiver, path, ids, turnOn } = await missingEndpoint(api, 1100);
  await turnOn();
  const everywhere = () => api.post('/v1/recoveries', { workspaces: [ws.id] });
  const here = () => api.post(`${path}/recover`, SINCE_EVER);
  const started = await Promise.all([everywhere(), here(), everywhere(), here()].map(succeeded));
  const jobs = await Promise.all(started.map((job) => endOf(api, job)));

  expect(jobs.reduce((sum, { done }) => sum + done, 0)).toBe(1100);
  await until(async () => (await ws.counts()).succeeded >= 1100);
  expect(eventIds(receiver.requests).sort()).toEqual(ids.toSorted());
});

test.concurrent('a slow or suspended endpoint delays no other, and a cancel stops it', async () => {
  const all = await Promise.all([600, 600, 2].map((count) => missingEndpoint(api, count)));
  const [slow, suspended, small] = all;
  await Promise.all([
    slow.turnOn({ rate_limit: 1 }),
    suspended.turnOn({ suspended: true }),
    small.turnOn(),
  ]);
  const workspaces = all.map(({ ws }) => ws.id);
  const job = await succeeded(api.post('/v1/recoveries', { workspaces }));

  await small.receiver.waitFor(2);
  await until(async () => (await suspended.ws.counts()).pending === 600);
  const live = await slow.ws.publish();
  await slow.ws.waitForDelivery({ event_id: live.id, state: 'succeeded' });
  await succeeded(api.post(`/v1/jobs/${job.id}/cancel`));
  expect(await api.list(`${slow.path}/recoveries`)).toMatchObject([{ state: 'cancelled' }]);
  expect((await succeeded(api.get(`${slow.path}/missed`))).total).toBeGreaterThan(500);

  const second = await succeeded(api.post(`${slow.path}/recover`, SINCE_EVER));
  await succeeded(api.patch(slow.path, { status: 'disabled' }));
  expect(await endOf(api, second)).toMatchObject({
    state: 'failed',
    reason: 'The endpoint was turned off',
  });
  expect(await succeeded(api.get(`${slow.path}/recoveries/${second.id}`))).toMatchObject({
    state: 'cancelled',
  });
  await succeeded(api.delete(suspended.path));
});

test.concurrent('a replay that died is missed, unless its event was withdrawn', async () => {
  const ws = await api.createWorkspace({ profile: { retry: { delays: [] } } });
  const [withdrawn, ...ids] = await ws.publishMany(3);
  const { receiver, path, replay } = await replayTarget(ws, { ordered: true }, 500);
  await replay();
  await replay();
  await until(async () => (await ws.deliveries({ state: 'dead' })).length === 6);
  await endOf(
    api,
    await succeeded(api.post('/v1/withdrawals', { workspaces: [ws.id], event_ids: [withdrawn] })),
  );
  expect(await succeeded(api.get(`${path}/missed`))).toMatchObject({ total: 2 });

  receiver.replyWith(200);
  const recovery = await succeeded(api.post(`${path}/recover`, SINCE_EVER));
  expect(await endOf(api, recovery)).toMatchObject({ total: 2, done: 2 });
  await until(async () => (await ws.counts()).succeeded === 2);
  expect(eventIds(receiver.requests.slice(6))).toEqual(ids);
  expect(await succeeded(api.get(`${path}/missed`))).toMatchObject({ total: 0 });
});
