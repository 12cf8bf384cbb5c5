import { sharedHookjet, uniqueName, until, type Json, type Workspace } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
// Never sent to.
const url = `${sharedHookjet().opsUrl}/hook`;

let ws: Workspace;
let endpoint: Json;
let before: unknown;

const everything = () =>
  Promise.all([
    api.get(ws.path).then(({ body }) => body),
    ...['users', 'keys', 'endpoints', 'audit-log'].map((part) => api.list(`${ws.path}/${part}`)),
  ]);

beforeAll(async () => {
  ws = await api.createWorkspace();
  await ws.createMember({ id: 'ann' });
  endpoint = await ws.createEndpoint({ url });
  before = await everything();
});

afterAll(async () => expect(await everything()).toEqual(before));

const deep = `{"url":"${url}","headers":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;

test.each([
  ['cut-off JSON', '{"url": ', 400, 'MALFORMED_JSON'],
  ['bad UTF-8', Buffer.from([0x7b, 0x22, 0xff, 0x22, 0x3a, 0x31, 0x7d]), 400, 'MALFORMED_JSON'],
  ['too many bytes', { url, name: 'x'.repeat(1 << 20) }, 413, 'PAYLOAD_TOO_LARGE'],
  ['endless nesting', deep, 422, 'VALIDATION_ERROR'],
])('a body with %s is refused', async (_, body, status, code) => {
  const answer = await api.post(`${ws.path}/endpoints`, body);
  expect(answer.body).toMatchObject({ status, code, title: expect.any(String) });
  expect(answer.status).toBe(status);
  expect(answer.headers['content-type']).toMatch(/^application\/problem\+json/);
});

test.each([
  ['body', []],
  ['body', 'null'],
  ['url', {}],
  ['url', { url: 7 }],
  ['url', { url: 'ftp://127.0.0.1/' }],
  ['url', { url: 'http://ann:pass@127.0.0.1/' }],
  ['colour', { url, colour: 'red' }],
  ['__proto__', `{"url":"${url}","__proto__":{"ordered":true}}`],
  ['name', { url, name: 'a\0b' }],
  ['name', { url, name: 'half \ud83d' }],
  ['name', { url, name: 'x'.repeat(256) }],
  ['event_types', { url, event_types: 'invoice.paid' }],
  ['event_types', { url, event_types: ['in*voice'] }],
  ['event_types', { url, event_types: ['webhook.test'] }],
  ['rate_limit', { url, rate_limit: 0 }],
  ['rate_limit', { url, rate_limit: 1e30 }],
  ['ordered', { url, ordered: null }],
  ['filter', { url, filter: '((' }],
  ['headers', { url, headers: { 'X-Count': 1 } }],
  ['headers.Webhook-Id', { url, headers: { 'Webhook-Id': 'mine' } }],
  ['headers.X-A', { url, headers: { 'X-A': 'a\r\nX-B: b' } }],
  ['oauth.client_secret', { url, oauth: { token_url: url, client_id: 'c' } }],
  ['tls.ca', { url, tls: { ca: 'no certificate' } }],
  ['user_id', { url, scope: 'user' }],
  ['user_id', { url, user_id: 'nobody' }],
  ['profile', { url, profile: 'nonesuch' }],
  ['secret', { url, secret: 'not base64!' }],
  ['created_at', { url, created_at: '2026-02-30T00:00:00Z' }],
])('creating an endpoint names the fault in %s (%#)', async (location, body) => {
  const { status, body: problem } = await api.post(`${ws.path}/endpoints`, body);
  expect([status, problem.errors]).toMatchObject([
    422,
    [{ location, message: expect.any(String) }],
  ]);
});

test.each([
  ['PATCH', '/endpoints/ID', { name: 'fine', scope: 'user' }, 'scope'],
  ['PATCH', '/endpoints/ID', { name: 'fine', url: null }, 'url'],
  ['PUT', '', { name: 'fine', profile: 'nonesuch' }, 'profile'],
  ['PUT', '', '{"external_id": 9007199254740993}', 'external_id'],
  ['PUT', '/users/ann', { email: 'a@a.test, b@b.test' }, 'email'],
  ['PUT', '/users/ann', { email: 'a\u202e@a.test' }, 'email'],
  ['PUT', `/users/${'u'.repeat(129)}`, {}, 'user'],
  ['POST', '/keys', { user_id: 'nobody' }, 'user_id'],
  ['POST', '/keys', { user_id: 'ann', token_sha256: 'abc' }, 'token_sha256'],
  ['POST', '/keys', { user_id: 'ann', token: hookjet.operatorKey }, 'token'],
  ['GET', '/endpoints/a%00b', undefined, 'id'],
  ['GET', '/endpoints?limit=251', undefined, 'limit'],
  ['GET', '/endpoints?cursor=junk', undefined, 'cursor'],
  ['GET', '/endpoints?created_since=yesterday', undefined, 'created_since'],
  ['GET', '/endpoints?colour=red', undefined, 'colour'],
])('%s %s names the fault (%#)', async (method, path, body, location) => {
  const answer = await api.request(method, ws.path + path.replace('ID', endpoint.id), body);
  expect([answer.status, answer.body.errors?.[0].location]).toEqual([422, location]);
});

test('a missing, wrong or producer key is refused', async () => {
  const producer = await api.createProducerKey();
  const answers = await Promise.all(
    [undefined, 'wrong', producer.token].map((key) =>
      api.as(key).post(`${ws.path}/endpoints`, { url }),
    ),
  );
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 403]);
});

test('a faulty profile is refused with the name of the field, and not stored', async () => {
  const path = `/v1/profiles/${uniqueName()}`;
  const { body } = await api.put(path, { extends: 'standard', retry: { jitter: 7 } });
  expect(body.errors[0].location).toBe('retry.jitter');
  expect((await api.get(path)).status).toBe(404);
});

test('a refusal is logged with its cause, but without the text of the body', async () => {
  const path = `/v1/workspaces/${uniqueName()}`;
  await api.put(path, '{"name": hush-hush}');
  const line = await until(() => hookjet.logs().find((each) => each.path === path));
  expect(line).toMatchObject({ status: 400, detail: expect.stringContaining('Unexpected token') });
  expect(JSON.stringify(line)).not.toContain('hush');
});

test('ordinary variation is read like clean input, and text stays text', async () => {
  const other = await api.createWorkspace();
  const name = `'; drop table users; -- ? \\? \\\\ $1 "é" 🚀`;
  const user = `${other.path}/users/${encodeURIComponent("auth0|o'neil/?")}`;
  const saved = await api.as(undefined).put(user, `\ufeff${JSON.stringify({ name })}\r\n`, {
    headers: { authorization: `bearer  ${hookjet.operatorKey}`, 'content-type': 'text/plain' },
  });
  expect(saved.status).toBe(200);
  expect((await api.get(user)).body).toMatchObject({ id: "auth0|o'neil/?", name });

  const created = await other.createEndpoint({
    url,
    created_at: '2026-01-01T02:00:00+02:00',
    headers: { 'X-Odd': 'x' },
    oauth: { token_url: url, client_id: name, client_secret: 's' },
  });
  expect(await other.endpoint(created.id)).toMatchObject({
    created_at: '2026-01-01T00:00:00.000Z',
    oauth: { client_id: name },
  });
});
