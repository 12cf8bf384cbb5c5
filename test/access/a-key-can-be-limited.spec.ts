import { sharedHookjet, startReceiver, succeeded, uniqueName } from '../support';
import { documentedRoutes } from '../support/routes';

const { api } = sharedHookjet();

async function withDeadDelivery(profile: object = {}) {
  const receiver = await startReceiver({ reply: 500 });
  const ws = await api.createWorkspace({ profile: { retry: { delays: [] }, ...profile } });
  const endpoint = await ws.createEndpoint({ url: receiver.url });
  const event = await ws.publish();
  const delivery = await ws.waitForDelivery({ state: 'dead' });
  return { receiver, ws, endpoint, event, delivery };
}

test.concurrent.each(['keys', 'portal-links'])(
  'read-only %s read all that their user can, and nothing more',
  async (kind) => {
    const { receiver, ws, endpoint, event, delivery } = await withDeadDelivery();
    const admin = await ws.createMember({ admin: true });
    const fields = { user_id: admin.id, read_only: true, ...(kind === 'keys' && { admin: true }) };
    const { token, url } = await succeeded(api.post(`${ws.path}/${kind}`, fields));
    const reader = api.as(token ?? url.split('#token=')[1]);
    const ids = {
      workspaces: ws.id,
      endpoints: endpoint.id,
      events: event.id,
      deliveries: delivery.id,
    };

    const routes = (await documentedRoutes(api)).filter(({ path }) => path.includes('{ws}'));
    expect(routes.length).toBeGreaterThan(25);
    for (const { method, path } of routes) {
      const filled = path.replace(/([\w-]+)\/\{\w+\}/g, (_, part) => `${part}/${ids[part] ?? 1}`);
      const { status, text } = await reader.request(method, filled);
      const mayRead = method === 'GET' && !path.endsWith('/secrets');
      const expected = mayRead ? (await admin.api.get(filled)).status : 403;
      expect([method, path, status]).toEqual([method, path, expected]);
      expect(text).not.toContain(endpoint.secret);
    }

    const headers = { 'x-on-behalf-of': await ws.createUser() };
    const onBehalf = await reader.post(`${ws.path}/endpoints`, { url: receiver.url }, { headers });
    expect([onBehalf.body.code, receiver.requests.length]).toEqual(['READ_ONLY', 1]);
  },
);

test.concurrent("a read-only key only reads on a provider's routes too", async () => {
  const ws = await api.createWorkspace({ profile: 'faylee' });
  const { keyId, api: client } = await ws.createMember({ admin: true });
  const { id } = await ws.createEndpoint({
    url: 'https://hooks.test/',
    name: 'x',
    event_types: ['recording.ready'],
  });
  await succeeded(api.patch(`${ws.path}/keys/${keyId}`, { read_only: true }));

  const path = `/compat/faylee/api/v1/webhook_endpoints/${id}`;
  const answers = [
    await client.get(path),
    await client.post(`${path}/secret`),
    await client.delete(path),
  ];
  expect(answers.map(({ status }) => status)).toEqual([200, 403, 403]);
});

test.concurrent(
  'scopes that would limit nothing are refused, wherever they are given',
  async () => {
    const ws = await api.createWorkspace();
    const { id: user_id, keyId } = await ws.createMember();
    const key = { user_id, scopes: ['read'], token: uniqueName() };
    const answers = await Promise.all([
      api.post(`${ws.path}/keys`, key),
      api.post(`${ws.path}/keys`, { user_id, scopes: [] }),
      api.patch(`${ws.path}/keys/${keyId}`, { scopes: ['read'] }),
      api.post('/v1/import', {
        workspaces: [{ id: ws.id, keys: [{ ...key, token: uniqueName() }] }],
      }),
    ]);
    for (const { status, body } of answers) {
      expect([status, body.detail]).toEqual([422, expect.stringMatching(/scopes: .*read_only/)]);
    }

    const profile = await api.createProfile({ manual_retry: { scope: 'replay' } });
    const { id } = await ws.createEndpoint({ url: 'https://hooks.test/', profile });
    const scoped = await ws.createKey(key);
    await succeeded(api.delete(`${ws.path}/endpoints/${id}`));
    await succeeded(api.patch(`${ws.path}/keys/${scoped.id}`, { name: 'Kept', scopes: ['read'] }));
  },
);

test.concurrent('every way to send again needs the scope that the profile demands', async () => {
  const { ws, endpoint, delivery } = await withDeadDelivery({ manual_retry: { scope: 'replay' } });
  const outcomesWith = async (scope: string) => {
    const { api: client } = await ws.createMember({ admin: true, scopes: [scope] });
    const answers = [
      await client.post(`${ws.path}/endpoints/${endpoint.id}/recover`, {
        since: delivery.created_at,
      }),
      await client.post(`${ws.path}/deliveries/${delivery.id}/redeliver`),
      await client.post(`${ws.path}/deliveries/${delivery.id}/retry`),
    ];
    return answers.map(({ status, body }) => body.code ?? status);
  };
  expect(await outcomesWith('read')).toEqual(Array(3).fill('SCOPE_REQUIRED'));
  expect(await outcomesWith('replay')).toEqual([202, 202, 202]);
});
