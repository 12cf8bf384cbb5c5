import { sharedHookjet, succeeded } from '../support';
import { SignedIn, signIn } from '../support/console-session';
import { tablesHolding } from '../support/dump';

const hookjet = sharedHookjet();
const { api } = hookjet;
const SESSION = '/v1/console/session';

test('the cookie is closed to scripts and other sites, expires, and is not the key', async () => {
  const key = await api.createOperator('viewer');
  const cookieFor = async (origin: string) =>
    (await key.api.post(SESSION, undefined, { headers: { origin } })).headers['set-cookie'];
  const cookie = await cookieFor(api.url);
  expect(cookie).toMatch(
    /^hookjet_console=\S+; Max-Age=43200; Path=\/; HttpOnly; SameSite=Strict$/,
  );
  expect(await cookieFor('https://hooks.example.test')).toContain('; Secure');
  expect(cookie).not.toContain(key.token);
  const token = cookie.split(/[=;]/)[1];
  expect(await tablesHolding(hookjet, token)).toEqual([]);
  expect((await api.as(token).get(SESSION)).status).toBe(401);
  expect((await api.as(token).post(SESSION)).status).toBe(401);
});

test.each(['http://127.0.0.1:1', 'https://example.test', 'null', undefined])(
  'a change that comes from %s is refused',
  async (origin) => {
    const ws = await api.createWorkspace();
    const { cookie } = await signIn(api);
    const headers = { cookie, 'content-type': 'text/plain', ...(origin && { origin }) };
    const stranger = api.as(undefined);
    const renamed = await stranger.patch(ws.path, { name: 'Taken' }, { headers });
    expect([renamed.status, renamed.body.code]).toEqual([403, 'ORIGIN_MISMATCH']);
    expect((await stranger.post('/v1/events', ws.event(), { headers })).status).toBe(401);
    expect((await succeeded(api.get(ws.path))).name).toBe(ws.id);
  },
);

test('a session ends at sign-out and at its time, and cannot renew itself', async () => {
  const [ended, expired] = [await signIn(api), await signIn(api)];
  expect((await ended.post(SESSION)).status).toBe(401);
  expect((await ended.post('/v1/console/sign-in-links')).status).toBe(403);
  expect((await ended.delete(SESSION)).headers['set-cookie']).toContain('Max-Age=0');
  expect((await ended.get('/v1/status')).status).toBe(401);

  await succeeded(expired.get('/v1/status'));
  await hookjet.query(
    `update console_sessions set expires_at = now() where token_hash = encode(sha256($1), 'hex')`,
    [Buffer.from(expired.cookie.split('=')[1])],
  );
  expect((await expired.get('/v1/status')).status).toBe(401);
});

test('a link signs in once, as the key that made it, and is good for nothing else', async () => {
  const key = await api.createOperator('support');
  const token = (await succeeded(key.api.post('/v1/console/sign-in-links'))).url.split('=')[1];
  expect((await new SignedIn(api.url, `hookjet_console=${token}`).get(SESSION)).status).toBe(401);

  const tries = await Promise.allSettled([1, 2, 3].map(() => signIn(api.as(token))));
  const sessions = tries.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []));
  expect(sessions).toHaveLength(1);
  expect(await succeeded(sessions[0].get(SESSION))).toMatchObject({
    key: { name: key.name },
    role: 'support',
  });
});

test('no page can frame the console', async () => {
  const { status, headers } = await api.as(undefined).get('/console/');
  expect(status).toBe(200);
  expect(headers['content-security-policy']).toContain("frame-ancestors 'none'");
  expect(headers['x-frame-options']).toBe('DENY');
  expect((await api.get('/console')).headers.location).toBe('console/');
});
