import { Webhook } from 'standardwebhooks';
import { completed, erase, eventsOf, logged } from '../erasure/jobs';
import { eventIds, eventually, sharedHookjet, succeeded } from '../support';
import { EVERYTHING, replayTarget } from './replays';

const { api } = sharedHookjet();
const texts = ({ receiver }) => receiver.requests.map(({ text }) => text);
const NO_RETRIES = { retry: { delays: [] } };

test('a new endpoint gets the bytes that an old one got, oldest first, and only once', async () => {
  const ws = await api.createWorkspace();
  const old = await replayTarget(ws, { ordered: true });
  const ids = await ws.publishMany(30, (n) => ({
    occurred_at: '2024-05-06T07:08:09.010Z',
    data: { n },
    workspace_data: { for: 'workspace' },
    recipients: [{ user_id: 'ann', data: { for: 'ann' } }],
  }));
  await old.receiver.waitFor(30);
  const added = await replayTarget(ws, { ordered: true });

  const dryRun = await added.ask({ dry_run: true });
  expect(dryRun).toMatchObject({ status: 200, body: { total: 30, may_find_more: false } });
  expect(dryRun.body.sample.map(({ id }) => id)).toEqual(ids.slice(0, 10));
  const started = await added.ask();
  const job = { kind: 'replay', total: 30, endpoint_id: added.endpoint.id };
  expect(started).toMatchObject({ status: 202, body: job });
  expect((await completed(api, started.body)).counts).toEqual({
    sent: 30,
    skipped: 0,
    unavailable: 0,
  });
  expect(eventIds(added.receiver.requests)).toEqual(ids);
  expect(texts(added)).toEqual(texts(old));
  for (const { text, headers } of added.receiver.requests) {
    new Webhook(added.endpoint.secret).verify(text, headers);
  }

  expect(await added.replay()).toMatchObject({ total: 0, counts: { sent: 0, skipped: 30 } });
  expect(await old.dryRun()).toMatchObject({ total: 0, counts: { skipped: 30 } });
  await added.replay({ only: 'all', event_ids: [ids[3]] });
  expect(eventIds(added.receiver.requests)).toEqual([...ids, ids[3]]);
  expect(old.receiver.requests).toHaveLength(30);
  const audited = await api.list(`${ws.path}/audit-log`, { action: 'replay.requested' });
  expect(audited.map(({ details }) => details.endpoint_id)).toEqual(
    Array(3).fill(added.endpoint.id),
  );
});

test('it goes by the present subscription, filter and profile', async () => {
  const ws = await api.createWorkspace();
  const target = await replayTarget(ws, { event_types: ['order.placed'], filter: 'n == `0`' });
  const types = ['order.placed', 'order.paid', 'user.made'];
  await ws.publishMany(9, (n) => ({ id: `e${n}`, type: types[n % 3], data: { n } }));
  await logged(ws, 1, 'succeeded');
  const profile = await api.createProfile({ envelope: { version: 'second' } });
  await target.change({ event_types: ['order.*'], filter: 'n != `4`', profile });

  const missing = ['e1', 'e3', 'e6', 'e7'];
  expect((await target.dryRun()).sample.map(({ id }) => id)).toEqual(missing);
  expect(await target.replay()).toMatchObject({ done: 4, counts: { sent: 4, skipped: 5 } });
  const replayed = target.receiver.requests.slice(1);
  expect(eventIds(replayed).sort()).toEqual(missing);
  expect(replayed.map((each) => each.json().version)).toEqual(Array(4).fill('second'));
});

test('a user endpoint gets what its owner was sent, also through a collapse window', async () => {
  const type = { name: 'thing.happened', description: 'It did.', collapse_window: '1s' };
  const ws = await api.createWorkspace({
    profile: { event_types: [type], ids: { per_recipient_prefix: 'msg_' } },
  });
  for (const id of ['ann', 'bob']) await ws.createUser({ id });
  const anns = { scope: 'user', user_id: 'ann' };
  const live = [await replayTarget(ws, anns), await replayTarget(ws)];
  const to = (user_id: string, data?: object) => ({ user_id, data });
  const events = [
    { id: 'both', recipients: [to('bob', { for: 'bob' }), to('ann', { for: 'ann' })] },
    { id: 'bobs', recipients: [to('bob')] },
    { id: 'private', audience: 'recipients', recipients: [to('ann')] },
    { id: 'a1', collapse_key: 'a', recipients: [to('ann', { old: 1 })] },
    { id: 'a2', collapse_key: 'a', recipients: [to('ann', { kept: 1, n: 'stale' })] },
    { id: 'b1', collapse_key: 'b', recipients: [to('ann', { replaced: 1 })] },
    { id: 'c1', collapse_key: 'c', recipients: [to('ann')] },
    { id: 'd1', collapse_key: 'd', recipients: [to('ann')] },
    { id: 'a3', collapse_key: 'a', recipients: [to('bob', { for: 'bob' })], data: { n: 3 } },
    { id: 'b2', collapse_key: 'b', recipients: [to('ann')] },
    { id: 'c2', collapse_key: 'c', remove_recipients: ['ann'] },
    { id: 'd2', collapse_key: 'd', retract: true },
  ];
  await ws.publishMany(events.length, (n) => events[n]);
  await logged(ws, 4 + 5, 'succeeded');

  const added = [await replayTarget(ws, anns), await replayTarget(ws)];
  await Promise.all(added.map((target) => target.replay()));
  for (const [n, target] of added.entries()) {
    expect(texts(target).sort()).toEqual(texts(live[n]).sort());
    expect(eventIds(target.receiver.requests).sort()).toEqual(
      eventIds(live[n].receiver.requests).sort(),
    );
  }
  expect(texts(added[0]).join()).toContain('{"n":3,"kept":1}');
});

test('what was never to be sent is skipped, and what is no longer known is counted', async () => {
  const type = { name: 'thing.happened', description: 'It did.', collapse_window: '1h' };
  const ws = await api.createWorkspace({ profile: { event_types: [type] } });
  const old = await replayTarget(ws);
  await succeeded(api.post(`${old.path}/test`));
  for (const id of ['right', 'erased', 'withdrawn', 'unknown']) await ws.publish({ id });
  await ws.publish({ id: 'held', collapse_key: 'a' });
  await erase(ws, { event_ids: ['erased'] });
  const withdrawal = { workspaces: [ws.id], event_ids: ['withdrawn'] };
  await completed(api, await succeeded(api.post('/v1/withdrawals', withdrawal)));
  await eventually(async () => expect(await eventsOf(ws)).toHaveLength(6));
  await sharedHookjet().query(
    `delete from log_contents c using log_events e, workspaces w
     where w.id = $1 and e.id = 'unknown' and (e.workspace_uid, c.workspace_uid) = (w.uid, w.uid)
       and c.acceptance = e.acceptance`,
    [ws.id],
  );

  const added = await replayTarget(ws);
  expect(await added.dryRun()).toMatchObject({ total: 1, counts: { skipped: 4, unavailable: 1 } });
  const { counts } = await added.replay({ only: 'all' });
  expect(counts).toEqual({ sent: 1, skipped: 4, unavailable: 1 });
  expect(eventIds(added.receiver.requests)).toEqual(['right']);
});

test('replays and a recovery that run at once send nothing twice', async () => {
  const ws = await api.createWorkspace({ profile: NO_RETRIES });
  const before = await ws.publishMany(150);
  const target = await replayTarget(ws, {}, 500);
  const failed = await ws.publishMany(90);
  await logged(ws, 90, 'dead');
  target.receiver.replyWith(200);

  const recover = () => succeeded(api.post(`${target.path}/recover`, EVERYTHING));
  await Promise.all([
    target.replay({ event_ids: failed }),
    recover(),
    target.replay(),
    target.replay(),
  ]);
  await logged(ws, 240, 'succeeded');
  expect(await ws.deliveries()).toHaveLength(90 + 240);
  expect(eventIds(target.receiver.requests.slice(90)).sort()).toEqual(
    [...before, ...failed].sort(),
  );
});

test('a replayed delivery is like any other in the log, with no first delivery before it', async () => {
  const ws = await api.createWorkspace({ profile: NO_RETRIES });
  await ws.publish({ id: 'e', reference: 'order-1', data: { word: 'secret' } });
  const target = await replayTarget(ws, {}, [500, 200]);
  await target.replay();
  const dead = await ws.waitForDelivery({ state: 'dead' });
  expect(dead).toMatchObject({ event_id: 'e', reference: 'order-1', body: texts(target)[0] });

  expect((await succeeded(api.post(`${target.path}/recover`, EVERYTHING))).total).toBe(1);
  const good = await ws.waitForDelivery({ state: 'succeeded' });
  expect((await ws.delivery(dead.id)).made_good_by).toBe(good.id);
  const { endpoints } = await succeeded(api.get(`${ws.path}/events/e`));
  expect(endpoints).toMatchObject([{ delivery: { id: good.id }, reason: null }]);

  await erase(ws, { event_ids: ['e'] });
  expect(await ws.delivery(dead.id)).toMatchObject({ erased: true, body: null });
});

test('large events go a few at a time, through their filter, and once beside a recovery', async () => {
  const ws = await api.createWorkspace({ profile: NO_RETRIES });
  const text = 'x'.repeat(1_000_000);
  for (let n = 0; n < 8; n++) await ws.publish({ id: `e${n}`, data: { n, text } });
  const target = await replayTarget(ws, { filter: 'n != `5`' }, 500);
  expect(await target.replay()).toMatchObject({ counts: { sent: 7, skipped: 1 } });
  await logged(ws, 7, 'dead');

  // A recovery chooses all seven at once, and sends them in two batches.
  target.receiver.replyWith(200);
  const [recovery] = await Promise.all([
    succeeded(api.post(`${target.path}/recover`, EVERYTHING)),
    target.replay(),
  ]);
  await eventually(async () => {
    const { state } = await succeeded(api.get(`${target.path}/recoveries/${recovery.id}`));
    expect(state).toBe('completed');
  });
  await logged(ws, 7, 'succeeded');
  const lengths = target.receiver.requests.map((each) => each.json().data.text.length);
  expect(lengths).toEqual(Array(14).fill(text.length));
});

test('a few selected events are found among thousands', async () => {
  const ws = await api.createWorkspace();
  await ws.createUser({ id: 'ann' });
  const rare = [0, 1999, 2000, 4100];
  const ids = await ws.publishMany(4101, (n) => ({
    type: rare.includes(n) ? 'rare.thing' : 'usual.thing',
    recipients: [{ user_id: 'ann' }],
  }));
  for (const fields of [{}, { scope: 'user', user_id: 'ann' }]) {
    const { replay, receiver } = await replayTarget(ws, { ...fields, ordered: true });
    await replay({ event_types: ['rare.*'] });
    expect(eventIds(receiver.requests)).toEqual(rare.map((n) => ids[n]));
  }
});

test('a new user gets nothing that was for a deleted one with the same id', async () => {
  const ws = await api.createWorkspace();
  const recipients = [{ user_id: await ws.createUser({ id: 'ann' }) }];
  await ws.publish({ id: 'theirs', recipients });
  await succeeded(api.delete(`${ws.path}/users/ann`));
  await ws.createUser({ id: 'ann' });
  const target = await replayTarget(ws, { scope: 'user', user_id: 'ann', event_types: ['other'] });
  await ws.publish({ id: 'own', recipients });
  await target.change({ event_types: [] });

  await target.replay();
  expect(eventIds(target.receiver.requests)).toEqual(['own']);
});

test("data never overrides a member of the present profile's envelope", async () => {
  const ws = await api.createWorkspace();
  const events = [{ data: { event_type: 'forged' } }, { workspace_data: { scope: 'forged' } }, {}];
  await ws.publishMany(3, (n) => events[n]);
  const target = await replayTarget(ws);
  await target.change({ profile: 'fellow' });

  expect(await target.dryRun()).toMatchObject({ total: 1, counts: { unfit: 2 } });
  expect(await target.replay()).toMatchObject({ counts: { sent: 1, unfit: 2 } });
  expect(texts(target).join()).not.toContain('forged');
});
