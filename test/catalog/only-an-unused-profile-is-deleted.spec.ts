import { Client } from 'pg';
import { type Answer, sharedHookjet, succeeded, uniqueName, until } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
// Never sent to.
const url = `${hookjet.opsUrl}/hook`;
const secret = `whsec_${'A'.repeat(44)}`;

const remove = (profile: string, headers = {}) =>
  api.delete(`/v1/profiles/${profile}`, { headers });

test('the refusal names what uses it, and it goes once nothing does', async () => {
  const profile = await api.createProfile({});
  const [on, other] = [await api.createWorkspace({ profile }), await api.createWorkspace()];
  const endpoint = await other.createEndpoint({ url, profile });
  const child = await api.createProfile({ extends: profile });

  const { status, body } = await remove(profile);
  expect([status, body.code]).toEqual([409, 'PROFILE_IN_USE']);
  expect(body.used_by).toEqual({
    workspaces: [on.id],
    endpoints: [{ workspace: other.id, id: endpoint.id }],
    profiles: [child],
  });
  for (const name of [on.id, endpoint.id, child]) expect(body.detail).toContain(name);

  await succeeded(api.patch(on.path, { profile: 'standard' }));
  await succeeded(api.patch(`${other.path}/endpoints/${endpoint.id}`, { profile: null }));
  await succeeded(remove(child));
  expect((await remove(profile, { 'if-match': '"stale"' })).status).toBe(412);
  expect((await remove(profile)).status).toBe(204);
  expect((await remove(profile)).status).toBe(404);
  expect((await api.patch(on.path, { profile })).body.code).toBe('PROFILE_UNKNOWN');
  expect((await remove('fellow')).status).toBe(422);
});

/** Starts the request while a transaction is open, and commits that once the request waits for it. */
async function against(sql: string, values: string[], request: () => Promise<Answer>) {
  const other = new Client(hookjet.databaseUrl);
  await other.connect();
  try {
    await other.query('begin');
    const { rows } = await other.query(`${sql} returning pg_backend_pid() as pid`, values);
    const answer = request();
    const waiting = 'select from pg_stat_activity where $1 = any(pg_blocking_pids(pid))';
    await until(async () => (await hookjet.query(waiting, [rows[0].pid])).length > 0);
    await other.query('commit');
    return await answer;
  } finally {
    await other.end();
  }
}

test('nothing takes up a profile whose deletion is under way', async () => {
  const ws = await api.createWorkspace();
  const { id } = await ws.createEndpoint({ url });
  const imported = (workspace: object) => api.post('/v1/import', { workspaces: [workspace] });
  const takers: ((profile: string) => Promise<Answer>)[] = [
    (profile) => api.put(`/v1/workspaces/${uniqueName()}`, { profile }),
    (profile) => api.patch(ws.path, { profile, force: true }),
    (profile) => api.post(`${ws.path}/endpoints`, { url, profile }),
    (profile) => api.patch(`${ws.path}/endpoints/${id}`, { profile }),
    (profile) => imported({ id: uniqueName(), profile }),
    (profile) => imported({ id: ws.id, endpoints: [{ id: 'e1', url, secret, profile }] }),
  ];
  for (const take of takers) {
    const profile = await api.createProfile({});
    const deletion = 'delete from profiles where name = $1';
    const { body } = await against(deletion, [profile], () => take(profile));
    expect(body.code).toBe('PROFILE_UNKNOWN');
  }
});

test('a deletion waits for a change that is taking the profile up, and is then refused', async () => {
  const [profile, ws] = [await api.createProfile({}), await api.createWorkspace()];
  const taking = `update workspaces set profile =
    (select name from profiles where name = $1 for key share) where id = $2`;
  const { body } = await against(taking, [profile, ws.id], () => remove(profile));
  expect(body.used_by.workspaces).toEqual([ws.id]);
});
