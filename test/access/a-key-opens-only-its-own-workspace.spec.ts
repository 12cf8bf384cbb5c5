import {
  sharedHookjet,
  startReceiver,
  type Member,
  type Receiver,
  type Workspace,
} from '../support';
import { documentedRoutes, type Route } from '../support/routes';

const { api } = sharedHookjet();

let receiver: Receiver;
let theirs: Workspace;
let ours: Workspace;
let admin: Member;
let routes: Route[];
/** What the other workspace really has, by the part of the path before the id. */
let ids: Record<string, string>;

beforeAll(async () => {
  receiver = await startReceiver();
  [theirs, ours] = await Promise.all([api.createWorkspace(), api.createWorkspace()]);
  admin = await ours.createMember({ admin: true });
  const member = await theirs.createMember();
  const endpoint = await theirs.createEndpoint({ url: receiver.url });
  const event = await theirs.publish();
  const delivery = await theirs.waitForDelivery({ state: 'succeeded' });
  ids = {
    users: member.id,
    keys: member.keyId,
    endpoints: endpoint.id,
    events: event.id,
    deliveries: delivery.id,
  };
  routes = await documentedRoutes(api);
});

afterAll(() => receiver.close());

const fill = (path: string, ws: Workspace) =>
  path
    .replace('{ws}', ws.id)
    .replace(/([\w-]+)\/\{\w+\}/g, (_, part) => `${part}/${ids[part] ?? '1'}`);

async function statuses(chosen: Route[], ws: Workspace, client = admin.api) {
  const answers: Record<string, number> = {};
  for (const { method, path } of chosen) {
    const body =
      method === 'GET' ? undefined : path.endsWith('recover') ? { since: new Date(0) } : {};
    answers[`${method} ${path}`] = (await client.request(method, fill(path, ws), body)).status;
  }
  return answers;
}

const all = (chosen: Route[], status: number) =>
  Object.fromEntries(chosen.map(({ method, path }) => [`${method} ${path}`, status]));

test("an admin's key gets 404 on every route of another workspace", async () => {
  const inWorkspace = routes.filter(({ path }) => path.startsWith('/v1/workspaces/{ws}'));
  expect(inWorkspace.length).toBeGreaterThan(25);
  expect(await statuses(inWorkspace, theirs)).toEqual(all(inWorkspace, 404));
  expect(await statuses(inWorkspace, theirs, api.as(undefined))).toEqual(all(inWorkspace, 401));
});

test("another workspace's ids are not found under one's own", async () => {
  const byId = routes.filter(({ path }) =>
    /^\/v1\/(workspaces|portal)\/(.*\/)?(endpoints|deliveries|events)\/\{/.test(path),
  );
  expect(byId.length).toBeGreaterThan(10);
  expect(await statuses(byId, ours)).toEqual(all(byId, 404));
  expect((await theirs.endpoint(ids.endpoints)).status).toBe('active');
  expect(receiver.requests).toHaveLength(1);
});

test("an admin's key cannot use the operator's routes", async () => {
  const operators = routes.filter(({ path }) =>
    /^\/v1\/(profiles|producer-keys|import|secrets|workspaces(\/\{ws\}(\/(users|keys|portal-links).*)?)?$)/.test(
      path,
    ),
  );
  expect(operators.length).toBeGreaterThan(20);
  expect(await statuses(operators, ours)).toEqual(all(operators, 403));
});

test('the OpenAPI document is whole, and can be browsed', async () => {
  const { body, text } = await api.as(undefined).get('/openapi.json');
  const referred = [...text.matchAll(/"#\/components\/schemas\/(\w+)"/g)].map(([, name]) => name);
  expect(referred.filter((name) => !body.components.schemas[name])).toEqual([]);
  const documented = Object.keys(body.components.schemas.EndpointView.properties);
  expect(Object.keys(await theirs.endpoint(ids.endpoints)).sort()).toEqual(documented.sort());
  expect(body.components.schemas.PutProfile.properties.rate_limit).toMatchObject({
    type: 'number',
    nullable: true,
  });
  expect(body.components.schemas.CreateEndpoint.required).toEqual(['url']);
  expect((await api.as(undefined).get('/docs')).text).toContain('swagger-ui');
});
