import { completed } from '../erasure/jobs';
import { eventIds, sharedHookjet, succeeded } from '../support';
import { EVERYTHING, replayTarget } from './replays';

const { api } = sharedHookjet();
const outcome = ({ status, body }) => `${status} ${body.code ?? ''}`.trim();

test("admins and the endpoint's owner may replay, and no read-only key", async () => {
  const ws = await api.createWorkspace();
  const [admin, owner, other] = [
    await ws.createMember({ admin: true }),
    await ws.createMember(),
    await ws.createMember(),
  ];
  const reader = await ws.createKey({ user_id: admin.id, admin: true, read_only: true });
  const callers = [admin.api, owner.api, other.api, api.as(reader.token)];
  const statuses = ({ ask }) =>
    Promise.all(callers.map(async (caller) => (await ask({}, caller)).status));
  const own = await replayTarget(ws, { scope: 'user', user_id: owner.id });
  expect(await statuses(own)).toEqual([202, 202, 404, 403]);
  expect(await statuses(await replayTarget(ws))).toEqual([202, 404, 404, 403]);
  for (const route of ['replays', 'recover', 'retry-waiting']) {
    const by = async ({ id }) =>
      (await owner.api.post(`${own.path}/${route}`, { recipient: id, dry_run: true })).status;
    expect([await by(owner), await by(other)]).toEqual([200, 403]);
  }
  const { id } = await own.start({}, owner.api);
  await succeeded(owner.api.get(`${ws.path}/jobs/${id}`));
});

test("an admin's replay leaves out what was for the member alone", async () => {
  const ws = await api.createWorkspace();
  const [admin, ann] = [await ws.createMember({ admin: true }), await ws.createMember()];
  const recipients = [{ user_id: ann.id }];
  await ws.publish({ id: 'public', recipients });
  await ws.publish({ id: 'private', recipients, audience: 'recipients' });
  await ws.publish({ id: 'added', recipients: [{ user_id: ann.id, data: { pin: 1 } }] });
  await ws.publish({ id: 'for-others' });
  const own = await replayTarget(ws, { scope: 'user', user_id: ann.id });

  const withheld = { total: 1, counts: { withheld: 2, skipped: 0 } };
  const onBehalf = { headers: { 'x-on-behalf-of': ann.id } };
  const acting = admin.api.post(`${own.path}/replays`, EVERYTHING, onBehalf);
  expect(await completed(api, await succeeded(acting))).toMatchObject(withheld);
  expect(await own.dryRun({ only: 'all' }, admin.api)).toMatchObject(withheld);
  expect(eventIds(own.receiver.requests)).toEqual(['public']);

  await own.replay({}, ann.api);
  expect(eventIds(own.receiver.requests).sort()).toEqual(['added', 'private', 'public']);
  const shared = await replayTarget(ws);
  await shared.replay({ recipient: ann.id }, admin.api);
  expect(eventIds(shared.receiver.requests).sort()).toEqual(['added', 'public']);
  expect(shared.receiver.requests.map(({ text }) => text).join()).not.toContain('pin');
});

test("a profile can keep it for the operator, as the providers' do", async () => {
  const ws = await api.createWorkspace({ profile: { replay: { operator_only: true } } });
  const admin = await ws.createMember({ admin: true });
  const target = await replayTarget(ws);
  for (const dry_run of [true, false]) {
    expect(outcome(await target.ask({ dry_run }, admin.api))).toBe('403 OPERATOR_REQUIRED');
  }
  expect(outcome(await target.ask())).toBe('202');
  for (const name of ['faylee', 'faylee-legacy', 'fellow', 'replaycore', 'syncwords']) {
    const { replay } = await succeeded(api.get(`/v1/profiles/${name}`));
    expect(replay).toEqual({ operator_only: true });
  }
});

test('bad input, and an endpoint that can get nothing, are refused by name', async () => {
  const ws = await api.createWorkspace();
  const target = await replayTarget(ws);
  const empty = await api.post(`${target.path}/replays`, { only: 'all' });
  expect(outcome(empty)).toBe('422 EMPTY_SELECTION');
  for (const body of [{ only: 'failed' }, { workspaces: [ws.id] }]) {
    const { status, body: problem } = await target.ask(body);
    expect([status, problem.errors[0].location]).toEqual([422, Object.keys(body)[0]]);
  }
  await target.change({ status: 'disabled' });
  expect(outcome(await target.ask())).toBe('409 ENDPOINT_DISABLED');
  await target.change({ status: 'active' });
  await succeeded(api.patch(ws.path, { webhooks_enabled: false }));
  expect(outcome(await target.ask())).toBe('409 ENDPOINT_BLOCKED');
});
