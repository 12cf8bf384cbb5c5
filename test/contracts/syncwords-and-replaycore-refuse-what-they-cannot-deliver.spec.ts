import {
  Api,
  type App,
  type Hookjet,
  startHookjet,
  startReceiver,
  succeeded,
  until,
} from './support';

// 127.0.0.2 stands for the internet, and 127.0.0.1 for the operator's own network.
let hookjet: Hookjet;

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_ALLOW_NETWORKS: '127.0.0.2/32', HOOKJET_PARTITIONS: '1' });
});

async function accountOn(app: App, profile: string) {
  const workspace = await app.api.createWorkspace({ profile });
  const { token } = await workspace.createMember({ admin: true });
  return { workspace, api: new Api(`${app.url}/compat/${profile}`, token) };
}

test.concurrent.each([
  ['syncwords', '/webhooks', 'file.done'],
  ['replaycore', '/v1/webhooks', 'asset.ready'],
])('%s refuses a private address at creation', async (provider, path, type) => {
  const { api } = await accountOn(hookjet, provider);
  const { port } = await startReceiver();
  for (const host of ['127.0.0.1', 'localhost', 'resolves-inside.test']) {
    const { status, body } = await api.post(path, {
      url: `https://${host}:${port}/`,
      events: [type],
    });
    expect([status, body.error]).toMatchObject([
      422,
      { code: 'VALIDATION_ERROR', message: expect.stringContaining('private') },
    ]);
  }
  expect((await api.get(path)).body.data).toEqual([]);
});

test.concurrent('syncwords refuses a private address again at every delivery', async () => {
  const { api, workspace } = await accountOn(hookjet, 'syncwords');
  const inside = await startReceiver();
  hookjet.resolver.set('turncoat.test', ['127.0.0.2']);
  const url = `https://turncoat.test:${inside.port}/`;
  const { data } = await succeeded(api.post('/webhooks', { url, events: ['file.done'] }));
  hookjet.resolver.set('turncoat.test', ['127.0.0.1']);
  await workspace.publish({ type: 'file.done' });
  const delivery = await until(async () => {
    const [latest] = (await succeeded(api.get(`/webhooks/${data.id}/deliveries`))).data;
    return latest?.lastError && latest;
  });
  expect(delivery).toMatchObject({
    lastStatus: null,
    lastError: expect.stringContaining('private'),
  });
  expect(inside.connections).toBe(0);
});

test.concurrent('replaycore answers 503 and creates nothing without a secrets key', async () => {
  const unconfigured = await hookjet.stack.startApp('api', { HOOKJET_SECRETS_KEY: undefined });
  const { api } = await accountOn(unconfigured, 'replaycore');
  const { port } = await startReceiver({ address: '127.0.0.2' });
  const subscription = { url: `https://127.0.0.2:${port}/`, events: ['asset.ready'] };
  const { status, body } = await api.post('/v1/webhooks', subscription);
  expect([status, body.error.code]).toEqual([503, 'WEBHOOK_DELIVERY_UNCONFIGURED']);
  expect((await api.get('/v1/webhooks')).body.data).toEqual([]);
});
