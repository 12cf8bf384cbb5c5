import { sharedHookjet, succeeded, type Json, type Member, type Workspace } from '../support';

const { api } = sharedHookjet();
// Never sent to.
const url = `${sharedHookjet().opsUrl}/hook`;

let ws: Workspace;
let path: string;
let admin: Member;
let otherAdmin: Member;
let ann: Member;
let bob: Member;
let shared: Json;
let anns: Json;
let admins: Json;

beforeAll(async () => {
  ws = await api.createWorkspace();
  path = `${ws.path}/endpoints`;
  [admin, otherAdmin, ann, bob] = await Promise.all(
    [{ admin: true }, { admin: true }, { email: 'ann@example.test' }, {}].map((user) =>
      ws.createMember(user),
    ),
  );
  shared = await succeeded(admin.api.post(path, { url }));
  anns = await succeeded(ann.api.post(path, { url }));
  admins = await succeeded(admin.api.post(path, { url, scope: 'user' }));
});

const idsSeenBy = async ({ api }: Pick<Member, 'api'>) =>
  (await api.list(path, { limit: '1' })).map(({ id }) => id);

/** The statuses of reading, changing and revealing. */
const rightsOf = ({ api }: Pick<Member, 'api'>, { id }: Json) =>
  Promise.all(
    [
      api.get(`${path}/${id}`),
      api.patch(`${path}/${id}`, { name: 'x' }),
      api.post(`${path}/${id}/secret`),
    ].map(async (answer) => (await answer).status),
  );

test("a member's endpoint is their own, and a workspace endpoint needs an admin", async () => {
  expect(anns).toMatchObject({ scope: 'user', user_id: ann.id, key_id: null });
  expect(shared).toMatchObject({ scope: 'workspace', key_id: admin.keyId });
  const { body } = await ann.api.post(path, { url, scope: 'workspace' });
  expect(body).toMatchObject({ status: 403, code: 'WORKSPACE_SCOPE_NEEDS_ADMIN' });
});

test('a member lists only their own, and an admin all', async () => {
  expect(await idsSeenBy(ann)).toEqual([anns.id]);
  expect(await idsSeenBy(bob)).toEqual([]);
  expect(await idsSeenBy(otherAdmin)).toEqual([shared.id, anns.id, admins.id]);
  expect(await bob.api.list(path, { user_id: ann.id })).toEqual([]);
  expect((await ann.api.get(`${ws.path}/audit-log`)).status).toBe(403);
});

test("an admin reads everything, but changes only their own and the workspace's", async () => {
  expect(await rightsOf(ann, anns)).toEqual([200, 200, 200]);
  expect(await rightsOf(bob, anns)).toEqual([404, 404, 404]);
  expect(await rightsOf(ann, shared)).toEqual([404, 404, 404]);
  expect(await rightsOf(admin, anns)).toEqual([200, 403, 403]);
  expect(await rightsOf(admin, admins)).toEqual([200, 200, 200]);
  expect(await rightsOf(otherAdmin, shared)).toEqual([200, 200, 200]);
  expect(await rightsOf({ api }, anns)).toEqual([200, 200, 200]);
  expect((await bob.api.delete(`${path}/${anns.id}`)).status).toBe(404);
  expect((await admin.api.delete(`${path}/${anns.id}`)).status).toBe(403);
});

test("a key is an admin's only while both it and its user are", async () => {
  const plainKey = await ws.createKey({ user_id: admin.id });
  const membersKey = await ws.createKey({ user_id: ann.id, admin: true });
  expect(await idsSeenBy({ api: api.as(plainKey.token) })).toEqual([admins.id]);
  expect(await idsSeenBy({ api: api.as(membersKey.token) })).toEqual([anns.id]);
});

test('an admin on behalf of a user is that user, and no admin', async () => {
  const as = (name: string) => ({ headers: { 'x-on-behalf-of': name } });
  expect((await admin.api.get(path, as('Ann@Example.test'))).body.data).toMatchObject([
    { id: anns.id },
  ]);
  expect((await admin.api.patch(`${path}/${anns.id}`, { name: 'y' }, as(ann.id))).status).toBe(200);
  expect((await admin.api.get(`${path}/${shared.id}`, as(otherAdmin.id))).status).toBe(404);
  expect((await admin.api.get(path, as('nobody'))).body.code).toBe('ON_BEHALF_OF_UNKNOWN');
  expect((await bob.api.get(path, as(ann.id))).status).toBe(403);

  const [entry] = await api.list(`${ws.path}/audit-log`, { target_id: anns.id });
  expect(entry).toMatchObject({
    action: 'endpoint.updated',
    actor: { type: 'key', user_id: ann.id, key_id: admin.keyId },
    details: { fields: ['name'] },
  });
});

test.each(['', ' '])("X-On-Behalf-Of with %j keeps nobody's rights", async (name) => {
  const blank = { headers: { 'x-on-behalf-of': name } };
  const answers = await Promise.all([
    api.get(path, blank),
    admin.api.get(path, blank),
    api.get(`${ws.path}/keys`, blank),
    api.get('/v1/workspaces', blank),
    api.post('/v1/events', ws.event({ workspace: 'none' }), blank),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 403, 401]);
});

test("an admin's key or link gets no member's secret by acting for them", async () => {
  const link = await succeeded(api.post(`${ws.path}/portal-links`, { user_id: admin.id }));
  const inPortal = api.as(link.url.split('#token=')[1]);
  const post = (client: Member['api'], user: Member, { id }: Json, action: string) =>
    client.post(`${path}/${id}/${action}`, undefined, { headers: { 'x-on-behalf-of': user.id } });

  for (const client of [admin.api, inPortal]) {
    for (const action of ['secret', 'rotate-secret']) {
      expect((await post(client, ann, anns, action)).body.code).toBe('NOT_ENDPOINT_OWNER');
    }
    expect((await post(client, admin, admins, 'secret')).body).toEqual({ secret: admins.secret });
  }
  // The provider's own pages serve a member this way.
  expect((await post(api, ann, anns, 'secret')).body).toEqual({ secret: anns.secret });

  const headers = { 'x-on-behalf-of': ann.id };
  await succeeded(inPortal.patch(`${path}/${anns.id}`, { name: 'z' }, { headers }));
  const [entry] = await api.list(`${ws.path}/audit-log`, { target_id: anns.id });
  expect(entry).toMatchObject({ actor: { user_id: ann.id }, details: { acting_admin: admin.id } });
});

test.each([
  { user_id: 'x' },
  { secret: 'whsec_AAAA' },
  { profile: 'fellow' },
  { skip_verification: true },
  { status: 'disabled' },
])('only the operator may give %j', async (field) => {
  expect((await admin.api.post(path, { url, ...field })).body.code).toBe('OPERATOR_REQUIRED');
});

test('a key stops working when it or its user is deactivated or deleted', async () => {
  const { id, keyId, api: client } = await ws.createMember();
  const own = await succeeded(client.post(path, { url }));
  const statusAfter = async (change: Promise<Json>) => {
    await succeeded(change);
    return (await client.get(path)).status;
  };
  expect(await statusAfter(api.patch(`${ws.path}/keys/${keyId}`, { active: false }))).toBe(401);
  expect(await statusAfter(api.patch(`${ws.path}/keys/${keyId}`, { active: true }))).toBe(200);
  expect(await statusAfter(api.put(`${ws.path}/users/${id}`, { active: false }))).toBe(401);
  expect((await ws.endpoint(own.id)).blocked_by).toBe('owner_inactive');
  expect(await statusAfter(api.put(`${ws.path}/users/${id}`, { active: true }))).toBe(200);
  expect(await statusAfter(api.delete(`${ws.path}/users/${id}`))).toBe(401);
  expect((await api.get(`${path}/${own.id}`)).status).toBe(404);
});

test('an endpoint that follows a deleted key is not started again by a namesake', async () => {
  const following = await api.createWorkspace({ profile: { endpoints: { follow_key: true } } });
  const creator = await following.createMember({ admin: true });
  const { id } = await succeeded(creator.api.post(`${following.path}/endpoints`, { url }));
  await succeeded(api.delete(`${following.path}/keys/${creator.keyId}`));

  const namesake = { id: creator.keyId, user_id: creator.id, admin: true };
  expect((await api.post(`${following.path}/keys`, namesake)).status).toBe(409);
  expect((await following.endpoint(id)).blocked_by).toBe('key_deleted');
});
