import { request } from 'node:http';
import { sharedHookjet, uniqueName, type Json, type Workspace } from '../support';
import { documentedRoutes } from '../support/routes';

const hookjet = sharedHookjet();
const { api } = hookjet;
// Never sent to.
const url = `${hookjet.opsUrl}/hook`;

let ws: Workspace;
let endpoint: Json;

beforeAll(async () => {
  ws = await api.createWorkspace();
  endpoint = await ws.createEndpoint({ url });
});

const faultsOf = ({ status, body }: Json) => [
  status,
  body?.errors?.map(({ location }) => location),
];

test('every route refuses a parameter that it does not take', async () => {
  const member = await ws.createMember();
  for (const { method, path } of await documentedRoutes(api)) {
    const client = path.startsWith('/v1/portal/') ? member.api : api;
    const filled = path.replace('{ws}', ws.id).replace(/\{\w+\}/g, 'x');
    const { status, body } = await client.request(method, `${filled}?colour=red`);
    // A required field of the body may be named first.
    expect([method, path, status, body.code]).toEqual([method, path, 422, 'VALIDATION_ERROR']);
    expect([method, path, body.detail]).toEqual([method, path, expect.stringContaining('colour')]);
  }
});

test('a rehearsal that a route does not offer is not carried out', async () => {
  const id = uniqueName('ws');
  const imported = await api.post('/v1/import?dry_run=true', { workspaces: [{ id }] });
  expect(faultsOf(imported)).toEqual([422, ['dry_run']]);
  expect((await api.get(`/v1/workspaces/${id}`)).status).toBe(404);

  const path = `${ws.path}/endpoints/${endpoint.id}`;
  expect(faultsOf(await api.delete(`${path}?dry_run=true`))).toEqual([422, ['dry_run']]);
  expect(faultsOf(await api.request('DELETE', path, { dry_run: true }))).toEqual([
    422,
    ['dry_run'],
  ]);
  expect((await api.get(path)).status).toBe(200);
});

test.each([
  ['/deliveries/x/redeliver', { endpoint_id: 'ep_new' }, {}, 'endpoint_id'],
  ['/endpoints/ID/test', ['invoice.paid'], {}, 'body'],
  ['/endpoints/ID/rotate-secret', { overlaps: '0s' }, {}, 'overlaps'],
  ['/endpoints', `{"url":"${url}","tls":{"ca":"a","ca":"b"}}`, {}, 'tls.ca'],
  ['/endpoints', { url }, { 'if-none-match': '*' }, 'If-None-Match'],
  ['/endpoints/ID/test', undefined, { 'if-match': '"x"' }, 'If-Match'],
])('POST %s names what it would not have used (%#)', async (path, body, headers, location) => {
  const answer = await api.post(ws.path + path.replace('ID', endpoint.id), body, { headers });
  expect(faultsOf(answer)).toEqual([422, [location]]);
});

test('an empty object is as good as no body', async () => {
  expect((await api.post(`${ws.path}/endpoints/${endpoint.id}/secret`, {})).status).toBe(200);
});

test('a list refuses a filter that comes in its body', async () => {
  const body = '{"status":"disabled"}';
  const headers = { authorization: `Bearer ${api.key}`, 'content-length': body.length };
  const status = await new Promise((resolve) =>
    request(`${api.url}${ws.path}/endpoints`, { headers }, (answer) =>
      resolve(answer.resume().statusCode),
    ).end(body),
  );
  expect(status).toBe(422);
});

test('PATCH changes a workspace or a user, and never makes one', async () => {
  const own = await api.createWorkspace({ profile: 'fellow' });
  const user = `${own.path}/users/${await own.createUser({ admin: true })}`;
  expect((await api.patch(own.path, { name: 'Acme' })).body).toMatchObject({
    name: 'Acme',
    profile: 'fellow',
  });
  expect((await api.patch(user, { name: 'Ann' })).body).toMatchObject({ name: 'Ann', admin: true });

  for (const [path, code] of [
    [user, 'USER_NOT_FOUND'],
    [own.path, 'WORKSPACE_NOT_FOUND'],
  ]) {
    await api.delete(path);
    expect((await api.patch(path, { name: 'Back' })).body.code).toBe(code);
    expect((await api.get(path)).status).toBe(404);
  }
});

test('PATCH needs force to change the profile under endpoints', async () => {
  const own = await api.createWorkspace();
  await own.createEndpoint({ url });
  const profile = await api.createProfile({});
  expect((await api.patch(own.path, { profile })).body.code).toBe('WORKSPACE_HAS_ENDPOINTS');
  expect((await api.patch(`${own.path}?force=false`, { profile, force: true })).status).toBe(422);
  expect((await api.patch(own.path, { profile, force: true })).body.profile).toBe(profile);
});
