import { completed, eventsOf, logged, readJob, suspend } from '../erasure/jobs';
import { eventIds, sharedHookjet, startReceiver, succeeded, uniqueName, until } from '../support';
import { rights, withdraw, WRONG, wrongOrRight } from './withdrawals';

const { api } = sharedHookjet();

test.concurrent('in any workspace, and the job says who had got which', async () => {
  const reference = uniqueName('deploy');
  const [fast, waiting] = await Promise.all([startReceiver(), startReceiver()]);
  const failing = await startReceiver({ reply: 500 });
  const one = await api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  const other = await api.createWorkspace({ suspended: true });
  const got = await one.createEndpoint({ url: fast.url });
  const tried = await one.createEndpoint({ url: failing.url });
  await other.createEndpoint({ url: waiting.url, ordered: true });
  const event = (n: number) => ({ ...wrongOrRight(n), reference });
  await one.publishMany(4, event);
  const ids = await other.publishMany(260, event);
  await Promise.all([logged(one, 4, 'succeeded'), logged(one, 4, 'failed')]);
  await logged(other, 260, 'pending');

  const selection = { ...WRONG, reference };
  const dryRun = await api.post('/v1/withdrawals', { ...selection, dry_run: true });
  expect(dryRun).toMatchObject({ status: 200, body: { total: 132, may_find_more: false } });
  expect((await eventsOf(one)).map(({ outcome }) => outcome)).toEqual(Array(4).fill('routed'));
  const started = await api.post('/v1/withdrawals', selection);
  expect(started).toMatchObject({ status: 202, body: { kind: 'withdrawal', total: 132 } });
  await other.publish({ ...event(0), id: 'later' });

  const job = await completed(api, started.body);
  const receipts = ({ id }) =>
    ['e0', 'e2'].map((event_id) => ({ workspace: one.id, endpoint_id: id, event_id }));
  const counts = { received: 2, attempted: 2 };
  expect(job).toMatchObject({ done: 132, counts, received: receipts(got) });
  const report = `/v1/jobs/${job.id}/received`;
  expect(await api.list(report, { limit: '1' })).toEqual(job.received);
  expect(await api.list(report, { failed: 'true' })).toMatchObject(receipts(tried));
  expect(await one.deliveries({ state: 'failed' })).toHaveLength(2);
  expect(await api.list(`${other.path}/audit-log`, { target_id: job.id })).toMatchObject([
    { action: 'events.withdrawn', details: { events: 130 } },
  ]);

  await suspend(other, false);
  await logged(other, 131, 'succeeded');
  expect(eventIds(waiting.requests)).toEqual([...rights(ids), 'later']);
  await logged(other, 130, 'cancelled');
  expect((await api.post('/v1/withdrawals', { ...selection, dry_run: true })).body.total).toBe(1);
});

test.concurrent(
  'its body is shown only where it was received, and nothing resends it',
  async () => {
    const good = await startReceiver();
    const bad = await startReceiver({ reply: { status: 500, body: 'an echo' } });
    const workspace = await api.createWorkspace({ profile: { retry: { delays: [] } } });
    const { path } = workspace;
    await workspace.createEndpoint({ url: good.url });
    const missed = await workspace.createEndpoint({ url: bad.url });
    await workspace.publishMany(2, wrongOrRight);
    await Promise.all([logged(workspace, 2, 'succeeded'), logged(workspace, 2, 'dead')]);
    await withdraw(workspace, WRONG);

    const received = await workspace.waitForDelivery({ event_id: 'e0', state: 'succeeded' });
    const dead = await workspace.waitForDelivery({ event_id: 'e0', state: 'dead' });
    expect(received).toMatchObject({ withdrawn: true, body: expect.stringContaining('"n":0') });
    expect(dead).toMatchObject({
      withdrawn: true,
      body: null,
      attempts: [{ response_excerpt: null }],
    });
    expect(await workspace.deliveries({ endpoint_id: missed.id })).toMatchObject([
      { event_id: 'e1', withdrawn: false },
      { event_id: 'e0', withdrawn: true },
    ]);
    const event = await succeeded(api.get(`${path}/events/e0`));
    expect(event).toMatchObject({ outcome: 'withdrawn', data: null });
    for (const { id } of [received, dead]) {
      for (const action of ['retry', 'redeliver']) {
        expect((await api.post(`${path}/deliveries/${id}/${action}`)).body.code).toBe(
          'EVENT_WITHDRAWN',
        );
      }
    }

    bad.replyWith(200);
    const endpoint = `${path}/endpoints/${missed.id}`;
    expect((await api.get(`${endpoint}/missed`)).body.total).toBe(1);
    expect((await api.post(`${endpoint}/recover`, { since: '2020-01-01' })).body.total).toBe(1);
    await logged(workspace, 3, 'succeeded');
    expect(eventIds(bad.requests).slice(2)).toEqual(['e1']);
  },
);

test.concurrent('an attempt that was open joins the report, and is not retried', async () => {
  let answer: () => void;
  const answered = new Promise<void>((resolve) => (answer = resolve));
  const receiver = await startReceiver({
    reply: ({ text }) => answered.then(() => (text.includes('"e0"') ? 200 : 500)),
  });
  const workspace = await api.createWorkspace({ profile: { retry: { delays: ['1s'] } } });
  await workspace.createEndpoint({ url: receiver.url });
  await workspace.publishMany(3, wrongOrRight);
  await receiver.waitFor(3);
  const job = await withdraw(workspace, WRONG);
  answer();

  await Promise.all([logged(workspace, 1, 'dead'), logged(workspace, 1, 'succeeded')]);
  expect(await readJob(api, job)).toMatchObject({
    counts: { received: 1, attempted: 1 },
    received: [{ event_id: 'e0' }],
  });
  expect(await workspace.deliveries({ event_id: 'e2' })).toMatchObject([{ state: 'cancelled' }]);
  expect(eventIds(receiver.requests).sort()).toEqual(['e0', 'e1', 'e1', 'e2']);
});

test.concurrent('the rest of its collapse window goes as if it had never come', async () => {
  const receiver = await startReceiver();
  const event_types = [{ name: 'thing.happened', description: 'It did.', collapse_window: '5s' }];
  const workspace = await api.createWorkspace({ profile: { event_types } });
  await workspace.createEndpoint({ url: receiver.url });
  await workspace.publishMany(3, (n) => ({ id: `e${n}`, collapse_key: n ? 'a' : 'b' }));
  await withdraw(workspace, { event_ids: ['e0', 'e2'] });

  await until(async () => (await eventsOf(workspace)).every(({ outcome }) => outcome !== 'held'));
  await logged(workspace, 1, 'succeeded');
  expect(eventIds(receiver.requests)).toEqual(['e1']);
  const outcomes = (await eventsOf(workspace)).map(({ outcome }) => outcome);
  expect(outcomes).toEqual(['withdrawn', 'routed', 'withdrawn']);
});

test.concurrent('only the operator withdraws, and never everything', async () => {
  const workspace = await api.createWorkspace();
  const admin = await workspace.createMember({ admin: true });
  expect((await admin.api.post('/v1/withdrawals', WRONG)).status).toBe(403);
  expect((await api.post('/v1/withdrawals', { dry_run: false })).body.code).toBe('EMPTY_SELECTION');
});
