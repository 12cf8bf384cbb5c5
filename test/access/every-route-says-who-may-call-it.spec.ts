import { startHookjet, succeeded, type Api, type Hookjet, type Workspace } from '../support';
import { linkFor } from '../portal/portal';
import { signIn } from '../support/console-session';
import { WHO_MAY_CALL } from './who-may-call';

interface Route {
  route: string;
  callers: string;
}

const ROLES = ['admin', 'provisioner', 'support', 'viewer'];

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
    new Set([
      '/docs',
      '/openapi.json',
      '/portal/',
      '/portal/assets',
      '/console/',
      '/console/assets',
      '/v1/portal/branding',
    ]),
  );
});

test('every other route refuses a request with no key, or an unknown one', async () => {
  const closed = routes.filter(({ callers }) => callers !== 'anyone');
  expect(closed.filter(({ route }) => route.includes(' /compat/')).length).toBeGreaterThan(20);
  expect(await outcomes(closed, hookjet.api.as(undefined))).toEqual(all(closed, 401));
  expect(await outcomes(closed, hookjet.api.as('unknown'))).toEqual(all(closed, 401));
});

/** One client for each role, with its key and with its cookie, and for each other kind of key. */
async function everyCaller(home: Workspace): Promise<Record<string, Api>> {
  const { api } = hookjet;
  const callers: Record<string, Api> = { root: api, 'root cookie': await signIn(api) };
  for (const role of [...ROLES, 'deleted']) {
    const key = await api.createOperator(role === 'deleted' ? 'admin' : role);
    callers[role] = key.api;
    callers[`${role} cookie`] = await signIn(key.api);
    if (role === 'deleted') await succeeded(api.delete(`/v1/operator-keys/${key.id}`));
  }
  const [admin, member] = [await home.createMember({ admin: true }), await home.createMember()];
  const readOnly = { user_id: admin.id, read_only: true };
  const readOnlyLink = await succeeded(api.post(`${home.path}/portal-links`, readOnly));
  const stranger = await (await api.createWorkspace()).createMember({ admin: true });
  const signInLink = await succeeded(api.post('/v1/console/sign-in-links'));
  return {
    ...callers,
    producer: api.as((await api.createProducerKey()).token),
    'admin key': admin.api,
    'member key': member.api,
    'read-only key': api.as((await home.createKey({ ...readOnly, admin: true })).token),
    'admin link': api.as((await linkFor(home, admin.id)).token),
    'member link': api.as((await linkFor(home, member.id)).token),
    'read-only link': api.as(readOnlyLink.url.split('=')[1]),
    "another's key": stranger.api,
    'sign-in link': api.as(signInLink.url.split('=')[1]),
    nobody: api.as(undefined),
  };
}

async function admittedBy(
  route: string,
  callers: Record<string, Api>,
  isIn: (status: number) => boolean,
) {
  const [method, path] = route
    .replace('{ws}', ws.id)
    .replace(/\{\w+\}|:\w+/g, '1')
    .split(' ');
  const names = Object.keys(callers);
  const answers = await Promise.all(names.map((name) => callers[name].request(method, path)));
  expect(answers.filter(({ status }) => status >= 500)).toEqual([]);
  return names.filter((_, index) => isIn(answers[index].status)).sort();
}

test('each route lets in exactly the roles and the kinds of key that it is for', async () => {
  const callers = await everyCaller(ws);
  const [found, expected] = [{}, {}];
  for (const { route: served, callers: rule } of routes) {
    if (rule === 'anyone' || !/^(?!HEAD)\w+ \/v1\//.test(served)) continue;
    const route = served.replace(/:(\w+)/g, '{$1}');
    // Whoever is let in is refused for the parameter, so nothing is changed.
    found[route] = await admittedBy(`${route}?unknown=1`, callers, (status) => status === 422);
  }
  for (const [route, names] of WHO_MAY_CALL) {
    const cookies = names
      .filter((name) => `${name} cookie` in callers)
      .map((name) => `${name} cookie`);
    const byPage = route === 'POST /v1/console/session' ? ['sign-in link'] : cookies;
    expected[route] = [...names, ...byPage].sort();
  }
  expect(found).toEqual(expected);
});

test.each(['faylee', 'fellow', 'replaycore', 'syncwords'])(
  "the routes of %s take only its workspaces' own keys and links",
  async (profile) => {
    const callers = await everyCaller(await hookjet.api.createWorkspace({ profile }));
    const own = routes.filter(({ route }) =>
      new RegExp(`^(?!HEAD)\\w+ /compat/${profile}/`).test(route),
    );
    expect(own).not.toEqual([]);
    for (const { route } of own) {
      const admitted = await admittedBy(route, callers, (status) => ![401, 403].includes(status));
      const kinds = route.startsWith('GET') ? /^(admin|member|read-only) / : /^(admin|member) /;
      expect(admitted).toContain('admin key');
      expect(admitted.filter((name) => !kinds.test(name) || name.endsWith('cookie'))).toEqual([]);
    }
  },
);

test('the document and a session name the roles and the routes that the table does', async () => {
  const { paths } = await succeeded(hookjet.api.get('/openapi.json'));
  const operators = [...WHO_MAY_CALL].filter(([, names]) => names.includes('root'));
  for (const role of ROLES) {
    const expected = operators.filter(([, names]) => names.includes(role)).map(([route]) => route);
    const { api } = await hookjet.api.createOperator(role);
    const session = await succeeded(api.get('/v1/console/session'));
    expect(session.routes.sort()).toEqual(expected.sort());
    const documented = operators
      .map(([route]) => route)
      .filter((route) => {
        const [method, path] = route.split(' ');
        return paths[path][method.toLowerCase()]['x-roles'].includes(role);
      });
    expect(documented.sort()).toEqual(expected);
  }
});

test('a refusal says what is wrong with the key', async () => {
  const producer = hookjet.api.as((await hookjet.api.createProducerKey()).token);
  const member = await ws.createMember();
  const admin = await ws.createMember({ admin: true });
  for (const [client, callers, code] of [
    [producer, ['member', 'admin', 'operator'], 'PRODUCER_KEY'],
    [member.api, ['admin'], 'ADMIN_REQUIRED'],
    [member.api, ['operator'], 'OPERATOR_REQUIRED'],
    [admin.api, ['operator'], 'OPERATOR_REQUIRED'],
    [admin.api, ['producer'], 'UNAUTHORIZED'],
    [(await hookjet.api.createOperator('support')).api, ['producer'], 'ROLE_REQUIRED'],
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
