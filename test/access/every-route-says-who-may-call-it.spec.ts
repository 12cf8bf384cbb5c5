import { startHookjet, succeeded, type Api, type Hookjet, type Workspace } from '../support';

interface Route {
  route: string;
  callers: string;
}

let hookjet: Hookjet;
let ws: Workspace;
/** All that the router has, which is more than the OpenAPI document describes. */
let routes: Route[];

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_LOG_LEVEL: 'debug' });
  ws = await hookjet.api.createWorkspace();
  routes = hookjet.logs().filter(({ msg }) => msg === 'A route is served');
});

async function outcomes(chosen: Route[], client: Api, of: 'status' | 'code' = 'status') {
  const answers: Record<string, unknown> = {};
  for (const { route } of chosen) {
    const [method, path] = route.replace(':ws', ws.id).replace(/:\w+/g, '1').split(' ');
    const { status, body } = await client.request(method, path);
    answers[route] = of === 'code' ? body?.code : status;
  }
  return answers;
}

const all = (chosen: Route[], outcome: unknown) =>
  Object.fromEntries(chosen.map(({ route }) => [route, outcome]));

const routesFor = (...callers: string[]) => routes.filter((each) => callers.includes(each.callers));

test('only the pages, their files and the branding are public', () => {
  const open = routesFor('anyone').map(({ route }) =>
    route
      .replace(/^(GET|HEAD|HEAD,GET|GET,HEAD) /, '')
      .replace(/^(\/docs|\/(portal|console)\/assets)\/.*/, '$1'),
  );
  expect(new Set(open)).toEqual(
    new Set(['/docs', '/openapi.json', '/portal/', '/portal/assets', '/v1/portal/branding']),
  );
});

test('every other route refuses a request with no key, or an unknown one', async () => {
  const closed = routes.filter(({ callers }) => callers !== 'anyone');
  expect(closed.filter(({ route }) => route.includes(' /compat/')).length).toBeGreaterThan(20);
  expect(await outcomes(closed, hookjet.api.as(undefined))).toEqual(all(closed, 401));
  expect(await outcomes(closed, hookjet.api.as('unknown'))).toEqual(all(closed, 401));
});

test('each kind of key is refused on the routes that are not for it', async () => {
  const producer = hookjet.api.as((await hookjet.api.createProducerKey()).token);
  const member = await ws.createMember();
  const admin = await ws.createMember({ admin: true });
  for (const [client, callers, code] of [
    [producer, ['member', 'admin', 'operator'], 'PRODUCER_KEY'],
    [member.api, ['admin'], 'ADMIN_REQUIRED'],
    [member.api, ['operator'], 'OPERATOR_REQUIRED'],
    [admin.api, ['operator'], 'OPERATOR_REQUIRED'],
    [admin.api, ['producer'], 'UNAUTHORIZED'],
  ] as const) {
    // An answer to HEAD has no body, and a provider has codes of its own.
    const chosen = routesFor(...callers).filter(({ route }) => !/^HEAD| \/compat\//.test(route));
    expect(chosen).not.toEqual([]);
    expect(await outcomes(chosen, client, 'code')).toEqual(all(chosen, code));
  }
});

test('the OpenAPI document has every /v1 route, with its callers', async () => {
  const { paths } = await succeeded(hookjet.api.get('/openapi.json'));
  const documented = Object.entries<object>(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(
      ([method, operation]) => `${method.toUpperCase()} ${path} ${operation['x-callers']}`,
    ),
  );
  const served = routes
    .filter(({ route }) => /^(?!HEAD)\w+ \/v1\//.test(route))
    .map(({ route, callers }) => `${route.replace(/:(\w+)/g, '{$1}')} ${callers}`);
  expect(documented.sort()).toEqual(served.sort());
});
