import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import {
  sharedHookjet,
  startReceiver,
  succeeded,
  temporaryDirectory,
  uniqueName,
  Workspace,
} from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;

function apply(settings: object, flags: string[] = [], key = hookjet.operatorKey) {
  const cwd = temporaryDirectory();
  writeFileSync(join(cwd, 'hookjet.yaml'), stringify(settings));
  return hookjet.run(['apply', '.', ...flags], { cwd, env: { HOOKJET_KEY: key } });
}

const post = (body: object) => api.post('/v1/apply', body);
const activeIn = async ({ path }: Workspace) =>
  (await api.list(`${path}/users`)).filter(({ active }) => active).map(({ id }) => id);

test('it shows the difference, makes it, and then has nothing to do', async () => {
  const [id, parent, child, source] = ['ws', 'z', 'a', 'source'].map((each) => uniqueName(each));
  const key = await api.createOperator('admin');
  const settings = (name: string, timeout: string) => ({
    profiles: { [child]: { extends: parent }, [parent]: { extends: 'standard', timeout } },
    sources: { [source]: { subject: `${source}.>`, workspaces: [id] } },
    workspaces: [
      { id, name, profile: child, users: [{ id: 7, name: 'Ops\u001b[2J', admin: true }] },
    ],
  });

  const dry = await apply(settings('Acme', '9s'), ['--dry-run'], key.token);
  expect(dry.stdout).toContain(`+ workspace ${id}\n    name: "Acme"\n    profile: "${child}"\n`);
  expect(dry.stdout).toContain(`+ user 7 in ${id}: name: "Ops\\u001b[2J", admin: true\n`);
  expect(dry.stdout).toContain('2 profiles, 1 workspace, 1 user and 1 source to create');
  expect(await api.list('/v1/audit-log', { key_id: key.id })).toEqual([]);

  expect((await apply(settings('Acme', '9s'), [], key.token)).stdout).toContain('1 source created');
  expect(await succeeded(api.get(`/v1/workspaces/${id}/users/7`))).toMatchObject({ admin: true });
  expect((await succeeded(api.get(`/v1/sources/${source}`))).workspaces).toEqual([id]);
  const entries = await api.list('/v1/audit-log', { key_id: key.id });
  expect(entries).toHaveLength(5);

  expect((await apply(settings('Acme', '9s'), [], key.token)).stdout).toBe('Nothing to change\n');
  expect(await api.list('/v1/audit-log', { key_id: key.id })).toEqual(entries);

  expect((await apply(settings('Acme Ltd', '8s'))).stdout).toBe(
    `~ profile ${parent}\n    timeout: "9s" → "8s"\n~ workspace ${id}\n    name: "Acme" → "Acme Ltd"\n` +
      '1 profile and 1 workspace changed\n',
  );
  await succeeded(api.delete(`/v1/sources/${source}`));
});

test('a fault anywhere is named with its file, and nothing is changed', async () => {
  const prefix = uniqueName();
  const workspaces = Array.from({ length: 250 }, (_, index) => ({
    id: `${prefix}-${index}`,
    users: [{ id: 'u', email: index === 249 ? 'nobody' : null }],
  }));
  const { code, stderr } = await apply({
    profiles: { [prefix]: { extends: 'standard' } },
    workspaces,
  });
  expect(code).toBe(1);
  expect(stderr).toContain(
    `hookjet.yaml: workspace ${prefix}-249: user u: email: must be one email`,
  );
  expect((await api.get(`/v1/profiles/${prefix}`)).status).toBe(404);
  expect((await api.get(`/v1/workspaces/${prefix}-0`)).status).toBe(404);
});

test.each([
  [{ workspaces: [{ id: 'a', endpoints: [] }] }, 'workspaces[0].endpoints'],
  [{ workspaces: [{ id: 'a', profile: 'unknown' }] }, 'workspaces[0].profile'],
  [{ workspaces: [{ id: 'a' }, { id: 'a' }] }, 'workspaces[1].id'],
  [{ workspaces: [{ id: 'a', users: [{ id: 1 }, { id: '1' }] }] }, 'workspaces[0].users[1].id'],
  [{ sources: [{ name: 'a', stream: 'NOT_THERE' }] }, 'sources[0].stream'],
  [{ profiles: { a: { extends: 'standard', timeout: 'soon' } } }, 'profiles.a.timeout'],
  [{ profiles: { a: 1 } }, 'profiles.a'],
])('a dry run refuses %j', async (body, location) => {
  const { status, body: problem } = await post({ ...body, dry_run: true });
  expect([status, problem.errors?.[0].location]).toEqual([422, location]);
});

test('what is left out stays, and null clears', async () => {
  const ws = await api.createWorkspace({ suspended: true, rate_limit: 5, ingest_limit: 9 });
  await ws.createUser({ id: 'u', admin: true });
  await ws.createUser({ id: 'v', admin: true, active: false });
  const users = [
    { id: 'u', email: null, admin: null },
    { id: 'v', email: ' v@example.test ', active: null },
  ];
  await succeeded(post({ workspaces: [{ id: ws.id, rate_limit: null, name: null, users }] }));
  expect((await api.get(ws.path)).body).toMatchObject({
    name: ws.id,
    suspended: true,
    rate_limit: null,
    ingest_limit: 9,
  });
  expect((await api.get(`${ws.path}/users/u`)).body).toMatchObject({ email: null, admin: false });
  expect((await api.get(`${ws.path}/users/v`)).body).toMatchObject({
    email: 'v@example.test',
    admin: true,
    active: false,
  });
});

test('pruning only deactivates, only when asked, and is undone when the user is back', async () => {
  const receiver = await startReceiver();
  try {
    const [ws, unlisted] = [await api.createWorkspace(), await api.createWorkspace()];
    for (const id of ['banned', 'leaves', 'stays'])
      await ws.createUser({ id, active: id !== 'banned' });
    await unlisted.createUser({ id: 'other' });
    const { id } = await ws.createEndpoint({ url: receiver.url, scope: 'user', user_id: 'leaves' });
    const endpoint = await ws.endpoint(id);
    const listing = (...ids: string[]) => ({
      workspaces: [{ id: ws.id, users: ids.map((each) => ({ id: each })) }, { id: unlisted.id }],
    });

    expect((await succeeded(post(listing('stays')))).differences).toEqual([]);
    expect((await apply(listing('stays'), ['--prune'])).stdout).toBe(
      `- user leaves in ${ws.id} (deactivated)\n1 user deactivated\n`,
    );
    expect([await activeIn(ws), await activeIn(unlisted)]).toEqual([['stays'], ['other']]);
    expect(await ws.endpoint(id)).toEqual({ ...endpoint, blocked_by: 'owner_inactive' });

    await succeeded(post({ ...listing('stays', 'leaves', 'banned'), prune: true }));
    expect(await activeIn(ws)).toEqual(['leaves', 'stays']);
    await ws.publish({ recipients: [{ user_id: 'leaves' }] });
    await ws.waitForDelivery({ state: 'succeeded' });

    const moved = { workspaces: [{ id: ws.id, profile: await api.createProfile({}) }] };
    const unforced = await apply(moved, ['--dry-run']);
    expect([unforced.code, unforced.stdout]).toEqual([
      1,
      expect.stringContaining('profile: "standard" → '),
    ]);
    expect((await apply(moved)).stderr).toMatch(/WORKSPACE_HAS_ENDPOINTS[^]*Add --force/);
    expect((await apply(moved, ['--force'])).code).toBe(0);
  } finally {
    await receiver.close();
  }
});

test('calls that run at once make each change once', async () => {
  const workspaces = [1, 2, 3].map(() => ({ id: uniqueName('ws'), users: [{ id: 'u' }] }));
  const orders = [workspaces, [...workspaces].reverse(), workspaces];
  const reports = await Promise.all(orders.map((each) => succeeded(post({ workspaces: each }))));
  expect(reports.flatMap(({ differences }) => differences)).toHaveLength(6);
});

test('a provisioner applies workspaces and users, but no profile or source', async () => {
  const { token, api: provisioner } = await api.createOperator('provisioner');
  const input = JSON.stringify({ workspaces: [{ id: uniqueName('ws') }] });
  const piped = await hookjet.run(['apply', '-', '--json'], { input, env: { HOOKJET_KEY: token } });
  expect(JSON.parse(piped.stdout).differences).toMatchObject([{ action: 'create' }]);
  for (const body of [{ profiles: { p: {} } }, { sources: [{ name: 's', subject: 's' }] }])
    expect((await provisioner.post('/v1/apply', body)).body.code).toBe('ROLE_REQUIRED');
});
