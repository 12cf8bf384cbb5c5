import { sharedHookjet, succeeded, uniqueName } from '../support';
import { completed, erase, erasedIn } from './jobs';

const hookjet = sharedHookjet();
const { api } = hookjet;

test.concurrent('a selection that is empty or faulty is refused by name', async () => {
  const { path } = await api.createWorkspace();
  const tooMany = Array.from({ length: 1001 }, (_, n) => `e${n}`);
  for (const [route, selection, location] of [
    [path, {}, 'body'],
    [path, { dry_run: false }, 'body'],
    ['/v1', { dry_run: true }, 'body'],
    [path, { event_ids: [] }, 'event_ids'],
    [path, { event_ids: tooMany }, 'event_ids'],
    [path, { event_ids: ['e1,e2'] }, 'event_ids[0]'],
    [path, { producer_key_id: 'hjp_token' }, 'producer_key_id'],
    [path, { event_types: ['in*ce'] }, 'event_types[0]'],
    [path, { since: '2020-01-02', until: '2020-01-01' }, 'since'],
    [path, { since: '2020-01-01', recipient: null }, 'recipient'],
    [path, { since: '2020-01-01', workspaces: ['other'] }, 'workspaces'],
    ['/v1', { reference: 'r', workspaces: [] }, 'workspaces'],
    ['/v1', { workspaces: [uniqueName()] }, 'workspaces[0]'],
  ] as const) {
    const { status, body } = await api.post(`${route}/erasures`, selection);
    expect([status, body.errors[0].location]).toEqual([422, location]);
  }
  expect(await api.list(`${path}/jobs`)).toEqual([]);
});

test.concurrent("a workspace's jobs are for its admins, are audited, and go with it", async () => {
  const [workspace, other] = await Promise.all([api.createWorkspace(), api.createWorkspace()]);
  const { path } = workspace;
  const admin = await workspace.createMember({ admin: true });
  const member = await workspace.createMember();
  const readOnly = await workspace.createKey({ user_id: admin.id, admin: true, read_only: true });
  await Promise.all([workspace, other].map((each) => each.publish({ id: 'e', reference: 'r' })));
  const selection = { reference: 'r' };

  const refusals = await Promise.all([
    member.api.post(`${path}/erasures`, selection),
    api.as(readOnly.token).post(`${path}/erasures`, selection),
    admin.api.post('/v1/erasures', selection),
  ]);
  expect(refusals.map(({ status }) => status)).toEqual([403, 403, 403]);

  const started = await admin.api.post(`${path}/erasures`, selection);
  expect([started.status, started.body]).toMatchObject([
    202,
    { kind: 'erasure', state: 'running', total: 1, done: 0, workspace: workspace.id },
  ]);
  const job = await completed(api, started.body);
  expect([await erasedIn(workspace), await erasedIn(other)]).toEqual([['e'], []]);
  expect(await api.as(readOnly.token).list(`${path}/jobs`)).toEqual([job]);
  expect(await admin.api.list(`${path}/jobs`, { state: 'running' })).toEqual([]);
  expect(await member.api.list(`${path}/jobs`)).toEqual([]);
  expect((await member.api.post(`${path}/jobs/${job.id}/cancel`)).status).toBe(404);
  expect(await api.list('/v1/jobs')).toContainEqual(job);
  expect((await api.get(`${other.path}/jobs/${job.id}`)).status).toBe(404);
  expect((await admin.api.post(`${path}/jobs/${job.id}/cancel`)).body.code).toBe('JOB_ENDED');
  expect(await api.list(`${path}/audit-log`, { target_id: job.id })).toMatchObject([
    { action: 'events.erased' },
    {
      action: 'erasure.requested',
      actor: { user_id: admin.id },
      details: { fields: ['reference'] },
    },
  ]);

  await succeeded(api.delete(path));
  expect((await api.get(`/v1/jobs/${job.id}`)).status).toBe(404);
});

test.concurrent('a repeat under its Idempotency-Key gets the first answer', async () => {
  const workspace = await api.createWorkspace();
  for (const [dry_run, status] of [
    [true, 200],
    [false, 202],
  ]) {
    const headers = { 'idempotency-key': uniqueName() };
    const ask = () =>
      api.post(`${workspace.path}/erasures`, { reference: 'r', dry_run }, { headers });
    const [first, again] = [await ask(), await ask()];
    expect([first.status, again.status, again.body]).toEqual([status, status, first.body]);
  }
  const second = await erase(workspace, { reference: 'r' });
  const jobs = await api.list(`${workspace.path}/jobs`, { limit: '1' });
  expect(jobs).toMatchObject([{ id: second.id }, {}]);
});

test.concurrent('hookjet erase shows the count, and needs a yes', async () => {
  const workspace = await api.createWorkspace();
  const { token } = await workspace.createMember({ admin: true });
  await workspace.publishMany(3, (n) => ({ id: `e${n}`, reference: n < 2 ? 'r' : 'other' }));
  const run = (args: string[], input?: string) =>
    hookjet.run(args, { input, env: { HOOKJET_KEY: token } });
  const command = ['erase', workspace.id, '--reference', 'r'];

  const [unanswered, unselected] = await Promise.all([
    run(command, 'y\n'),
    run(['erase', workspace.id, '--yes']),
  ]);
  expect(unanswered).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('selects 2 events'),
  });
  expect(unselected).toMatchObject({ code: 1, stderr: expect.stringContaining('which events') });
  expect(await api.list(`${workspace.path}/jobs`)).toEqual([]);

  expect(await run([...command, '--yes'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Erased 2 events\n$/),
  });
  expect(await erasedIn(workspace)).toEqual(['e0', 'e1']);
  expect((await run(['jobs', 'list', '--workspace', workspace.id])).stdout).toMatch(
    /erasure.*completed +2 +2/,
  );
});
