import { sharedHookjet, startReceiver, until, type Api } from '../support';
import { documentedRoutes } from '../support/routes';
import { linkFor } from './portal';

const hookjet = sharedHookjet();
const { api } = hookjet;
const HOUR = 3_600_000;

/** What each route answers a new user, on an endpoint of the given owner, by key or by link. */
async function answers(admin: boolean, owner: string, by: 'key' | 'link') {
  const { url } = await startReceiver();
  const workspace = await api.createWorkspace();
  const user = await workspace.createMember({ admin });
  const user_id = owner === 'their own' ? user.id : await workspace.createUser();
  const scope = owner === "the workspace's" ? {} : { scope: 'user', user_id };
  const endpoint = await workspace.createEndpoint({ url, ...scope });
  const event = await workspace.publish({ recipients: [{ user_id }] });
  const delivery = await workspace.waitForDelivery({ state: 'succeeded' });
  const ids = { endpoints: endpoint.id, events: event.id, deliveries: delivery.id, users: user.id };
  const client: Api = by === 'key' ? user.api : api.as((await linkFor(workspace, user.id)).token);

  const routes = (await documentedRoutes(api)).filter(({ path }) => path.startsWith('/v1/'));
  routes.sort((a, b) => Number(a.method === 'DELETE') - Number(b.method === 'DELETE'));
  const statuses: Record<string, number> = {};
  for (const { method, path } of routes) {
    const filled = path
      .replace('{ws}', workspace.id)
      .replace(/([\w-]+)\/\{\w+\}/g, (_, part) => `${part}/${ids[part] ?? '1'}`);
    const bodies = { endpoints: { url }, recover: { since: new Date(0) } };
    const body = method === 'GET' ? undefined : (bodies[path.split('/').at(-1)] ?? {});
    statuses[`${method} ${path}`] = (await client.request(method, filled, body)).status;
  }
  return statuses;
}

test.concurrent.each([
  ['a member', 'their own', 204],
  ['a member', "the workspace's", 404],
  ['an admin', "the workspace's", 204],
  ['an admin', "another's", 403],
])('every route answers the link of %s as their key, on %s endpoint', async (who, owner, end) => {
  const admin = who === 'an admin';
  const [byLink, byKey] = await Promise.all([
    answers(admin, owner, 'link'),
    answers(admin, owner, 'key'),
  ]);
  expect(byLink).toEqual(byKey);
  expect(byLink).toMatchObject({
    'DELETE /v1/workspaces/{ws}/endpoints/{id}': end,
    'GET /v1/workspaces/{ws}/audit-log': admin ? 200 : 403,
    'POST /v1/workspaces/{ws}/portal-links': 403,
    'POST /v1/events': 401,
  });
});

test.concurrent('a link opens one workspace, and follows what becomes of its user', async () => {
  const [workspace, other] = [await api.createWorkspace(), await api.createWorkspace()];
  const id = await workspace.createUser({ admin: true });
  await other.createUser({ id, admin: true });
  const link = api.as((await linkFor(workspace, id)).token);
  const status = async ({ path } = workspace) => (await link.get(`${path}/audit-log`)).status;
  expect([await status(), await status(other)]).toEqual([200, 404]);

  await workspace.createUser({ id, admin: false });
  expect(await status()).toBe(403);
  await workspace.createUser({ id, active: false });
  expect(await status()).toBe(401);
  await api.delete(`${workspace.path}/users/${id}`);
  await workspace.createUser({ id, admin: true });
  expect(await status()).toBe(401);
});

test.concurrent('a link lasts an hour or as asked, and its token is kept nowhere', async () => {
  const workspace = await api.createWorkspace();
  const user = await workspace.createUser();
  const before = Date.now();
  const [usual, brief] = [await linkFor(workspace, user), await linkFor(workspace, user, '1s')];
  expect(usual.expiresAt).toBeGreaterThanOrEqual(before + HOUR);
  expect(usual.expiresAt).toBeLessThanOrEqual(Date.now() + HOUR);

  await until(() => Date.now() > brief.expiresAt);
  const read = ({ token }) => api.as(token).get(`${workspace.path}/endpoints`);
  expect(await read(usual)).toMatchObject({ status: 200 });
  expect(await read(brief)).toMatchObject({ status: 401, body: { code: 'PORTAL_LINK_EXPIRED' } });
  const stored = await hookjet.query('select l::text from portal_links l');
  expect(JSON.stringify(stored) + hookjet.output()).not.toContain(usual.token);
});

test.concurrent.each([
  ['user_id', 'nobody'],
  ['expires_in', '31d'],
  ['expires_in', '15'],
])('a link whose %s is %j is refused', async (name, value) => {
  const workspace = await api.createWorkspace();
  const request = { user_id: await workspace.createUser(), [name]: value };
  const { status, body } = await api.post(`${workspace.path}/portal-links`, request);
  expect([status, body.errors[0].location]).toEqual([422, name]);
});

test.concurrent('the page runs only its own files, and by default nobody frames it', async () => {
  const load = () => api.as(undefined).get('/portal/');
  const [{ headers, text }, again] = [await load(), await load()];
  const policy = headers['content-security-policy'];
  const nonce = /'nonce-(.+?)'/.exec(policy)?.[1];

  expect(policy.split('; ')).toEqual(
    expect.arrayContaining([
      "default-src 'none'",
      "script-src 'self'",
      "connect-src 'self'",
      "frame-ancestors 'none'",
    ]),
  );
  expect(policy).not.toContain('unsafe');
  expect(text).toContain(`nonce="${nonce}"`);
  expect(again.text).not.toContain(nonce);
  expect(headers).toMatchObject({ 'referrer-policy': 'no-referrer', 'cache-control': 'no-store' });
  expect((await api.get('/portal')).headers.location).toBe('portal/');
});
