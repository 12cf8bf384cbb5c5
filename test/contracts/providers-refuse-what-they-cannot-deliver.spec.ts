import { NOTE, statusAndMessage, Webhooks } from './fellow/customer';
import {
  Api,
  type App,
  type Hookjet,
  issueServerCertificate,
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

test.each([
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

test('syncwords refuses a private address again at every delivery', async () => {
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

test('replaycore answers 503 and creates nothing without a secrets key', async () => {
  const unconfigured = await hookjet.stack.startApp('api', { HOOKJET_SECRETS_KEY: undefined });
  const { api } = await accountOn(unconfigured, 'replaycore');
  const { port } = await startReceiver({ address: '127.0.0.2' });
  const subscription = { url: `https://127.0.0.2:${port}/`, events: ['asset.ready'] };
  const { status, body } = await api.post('/v1/webhooks', subscription);
  expect([status, body.error.code]).toEqual([503, 'WEBHOOK_DELIVERY_UNCONFIGURED']);
  expect((await api.get('/v1/webhooks')).body.data).toEqual([]);
});

// Last, since it kills NATS.
test('fellow lets no name lead inside, even a verified one; an outage is 502', async () => {
  const tls = await issueServerCertificate(hookjet.authority, ['127.0.0.2', 'turncoat.test']);
  const inside = await startReceiver({ tls, answerChallenges: true });
  const outside = await startReceiver({
    address: '127.0.0.2',
    port: inside.port,
    tls,
    // With no connection left open, a delivery has to look the name up again.
    reply: (request) => ({ headers: { connection: 'close' }, body: request.json().challenge }),
  });
  const workspace = await hookjet.api.createWorkspace({ profile: 'fellow' });
  const { id: user_id, token } = await workspace.createMember();
  const webhooks = new Webhooks(new Api(`${hookjet.url}/compat/fellow`), { 'x-api-key': token });
  const create = (url: string) => webhooks.create({ url, enabled_events: [NOTE] });

  for (const host of ['127.0.0.1', 'hooks.test', 'hooks.internal']) {
    expect(statusAndMessage(await create(`https://${host}:${inside.port}/`))).toEqual([
      400,
      'Webhook URL cannot point to private IP address',
    ]);
  }

  hookjet.resolver.set('turncoat.test', ['127.0.0.2']);
  const { webhook } = await succeeded(create(`https://turncoat.test:${inside.port}/`));
  hookjet.resolver.set('turncoat.test', ['127.0.0.1']);
  await workspace.publish({ type: NOTE, recipients: [{ user_id }] });
  expect((await workspace.waitForDelivery({ state: 'failed' })).error_code).toBe('private_uri');
  expect(inside.connections).toBe(0);

  await hookjet.nats.kill();
  expect(statusAndMessage(await create(outside.url))).toEqual([
    502,
    'The broker cannot be reached',
  ]);
  expect(await webhooks.ids()).toEqual([webhook.id]);
});
