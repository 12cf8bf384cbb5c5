import { randomBytes } from 'node:crypto';
import { sharedHookjet, startReceiver, succeeded, uniqueName, Workspace } from '../support';

const { api } = sharedHookjet();
const basic = (pair: string) => `Basic ${Buffer.from(pair).toString('base64')}`;
const withLogin = (url: string, login: string) => url.replace('://', `://${login}@`);

async function setUp(login = 'ann:hunter2', options = {}) {
  const receiver = await startReceiver(options);
  const workspace = await api.createWorkspace({ profile: { url: { allow_credentials: true } } });
  const endpoint = await workspace.createEndpoint({ url: withLogin(receiver.url, login) });
  const path = `${workspace.path}/endpoints/${endpoint.id}`;
  async function authorizationSent() {
    await succeeded(api.post(`${path}/test`));
    return receiver.requests.at(-1).headers.authorization;
  }
  return { receiver, workspace, endpoint, path, authorizationSent };
}

test.concurrent.each([
  ['ann:hunter2', 'ann:hunter2'],
  ['ann%40example.com:p%3Ass%2Fw%C3%B6rd', 'ann@example.com:p:ss/wörd'],
  ['ann@example.com:100%:wörd', 'ann@example.com:100%:wörd'],
  ['token', 'token:'],
  [':token', ':token'],
])('%s is sent as Basic authentication', async (written, sent) => {
  const { authorizationSent } = await setUp(written);
  expect(await authorizationSent()).toBe(basic(sent));
});

test.concurrent('it is masked wherever the endpoint or its requests are shown', async () => {
  const reply = ({ headers }) => ({ status: 200, body: `${headers.authorization} is hunter2` });
  const { receiver, workspace, endpoint } = await setUp('ann:hunter2', { reply });
  await workspace.publish();
  const delivery = await workspace.waitForDelivery({ state: 'succeeded' });

  expect(endpoint.url).toBe(withLogin(receiver.url, '********'));
  const shown = JSON.stringify([
    delivery,
    await api.list(`${workspace.path}/endpoints`),
    await api.list(`${workspace.path}/audit-log`),
  ]);
  expect(shown).toContain('******** is ********');
  expect(shown).not.toContain('hunter2');
  expect(shown).not.toContain(btoa('ann:hunter2'));
});

test.concurrent(
  'the mask keeps it, another replaces it, and a URL without one removes it',
  async () => {
    const { receiver, endpoint, path, authorizationSent } = await setUp();
    await succeeded(api.patch(path, { url: `${endpoint.url}/moved`, headers: { 'X-A': 'b' } }));
    expect(await authorizationSent()).toBe(basic('ann:hunter2'));
    await succeeded(api.patch(path, { url: withLogin(receiver.url, 'bob:other') }));
    expect(await authorizationSent()).toBe(basic('bob:other'));
    expect((await succeeded(api.patch(path, { url: receiver.url }))).url).toBe(receiver.url);
    expect(await authorizationSent()).toBeUndefined();
  },
);

test.concurrent.each([
  ['follow the mask to another server', { url: 'https://********@other.test/' }, 'another server'],
  ['stand beside an Authorization header', { headers: { Authorization: 'x' } }, 'is taken'],
])('it cannot %s', async (_, change, cause) => {
  const { path, authorizationSent } = await setUp();
  const { status, body } = await api.patch(path, change);
  expect([status, body.code]).toEqual([422, 'INVALID_CREDENTIALS']);
  expect(body.errors).toEqual([{ location: 'url', message: expect.stringContaining(cause) }]);
  expect(await authorizationSent()).toBe(basic('ann:hunter2'));
});

test.concurrent('a mask with nothing behind it is refused', async () => {
  const { workspace, endpoint } = await setUp();
  const { status, body } = await api.post(`${workspace.path}/endpoints`, { url: endpoint.url });
  expect([status, body.code]).toEqual([422, 'INVALID_CREDENTIALS']);
});

test.concurrent.each([
  ['faylee', 'recording.ready'],
  ['replaycore', 'asset.ready'],
])('%s imports one', async (profile, type) => {
  const workspace = new Workspace(api, uniqueName('ws'));
  const url = 'https://ann:hunter2@hooks.test/in';
  const endpoints = [
    { id: '7', url, secret: randomBytes(20).toString('hex'), event_types: [type] },
  ];
  await succeeded(
    api.post('/v1/import', { workspaces: [{ id: workspace.id, profile, endpoints }] }),
  );
  expect((await workspace.endpoint('7')).url).toBe('https://********@hooks.test/in');
});
