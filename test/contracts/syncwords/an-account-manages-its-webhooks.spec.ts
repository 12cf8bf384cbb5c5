import { randomBytes } from 'node:crypto';
import {
  type Answer,
  createAccount,
  eventIds,
  sharedHookjet,
  startSecureReceiver,
  succeeded,
  uniqueName,
  Workspace,
} from '../support';
import { createWebhook, signatureOf } from './webhook';

const EVENTS = ['file.done', 'file.failed', 'project.stopped', 'project.error'];
const events = ['file.done'];
const refusal = ({ status, body }: Answer) => [status, body.error.code];

test.concurrent('a webhook is created with a secret that is never shown again', async () => {
  const { api, workspace } = await createAccount('syncwords');
  const { url } = await startSecureReceiver();
  const { status, body } = await api.post('/webhooks', { url, events: EVENTS });
  expect(status).toBe(201);
  const { secret, ...webhook } = body.data;
  expect(secret).toMatch(/^whsec_[A-Za-z0-9+/]{32}$/);
  expect(webhook).toEqual({
    id: expect.stringMatching(/^wh_[0-9a-hjkmnp-tv-z]{26}$/),
    url,
    events: EVENTS,
    createdAt: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/),
  });

  expect((await api.get('/webhooks')).body).toEqual({ data: [webhook] });
  expect((await api.get(`/webhooks/${webhook.id}`)).body).toEqual({ data: webhook });
  const revealed = await workspace.api.post(`${workspace.path}/endpoints/${webhook.id}/secret`);
  expect(revealed.status).toBe(403);
});

test.concurrent('a URL is HTTPS, public in name, without a login and not too long', async () => {
  const { api, path, receiver, webhook } = await createWebhook();
  const padded = (length: number) => `${receiver.origin}/`.padEnd(length, 'x');
  for (const [url, cause] of [
    [receiver.url.replace('https', 'http'), 'https://'],
    [receiver.url.replace('//', '//ann:pw@'), 'user name or password'],
    ['https://intranet/hook', 'with a dot'],
    ['https://intranet./hook', 'with a dot'],
    ['https://printer.local/hook', '.local'],
    ['https://DB.Internal./hook', '.internal'],
    [padded(2049), '2048'],
  ]) {
    for (const answer of [
      await api.post('/webhooks', { url, events }),
      await api.patch(path, { url }),
    ]) {
      expect(refusal(answer)).toEqual([422, 'VALIDATION_ERROR']);
      expect(answer.body.error.details).toEqual([
        { field: 'url', message: expect.stringContaining(cause) },
      ]);
    }
  }
  expect((await api.get('/webhooks')).body.data).toMatchObject([{ url: webhook.url }]);
  expect((await api.post('/webhooks', { url: padded(2048), events })).status).toBe(201);
});

test.concurrent('events are names from the catalog, and at least one', async () => {
  const { api, receiver, path } = await createWebhook();
  for (const wrong of [[], null, 'file.done', ['file.lost'], ['file.*'], ['webhook.test']]) {
    for (const answer of [
      await api.post('/webhooks', { url: `${receiver.url}/2`, events: wrong }),
      await api.patch(path, { events: wrong }),
    ]) {
      expect([answer.status, answer.body.error.details[0].field]).toEqual([422, 'events']);
    }
  }
});

test.concurrent(
  'an account has at most 10 webhooks, even if they are asked for at once',
  async () => {
    const { api, receiver, path } = await createWebhook();
    const create = (n: number) => api.post('/webhooks', { url: `${receiver.url}/${n}`, events });
    const answers = await Promise.all(Array.from({ length: 11 }, (_, n) => create(n)));
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(9).fill(201), 422, 422]);
    await succeeded(api.delete(path));
    expect((await create(11)).status).toBe(201);
  },
);

test.concurrent('an account has one webhook for each URL', async () => {
  const { api, receiver, path } = await createWebhook();
  const url = receiver.url.replace('hooks.test', 'Hooks.TEST');
  expect(refusal(await api.post('/webhooks', { url, events }))).toEqual([409, 'WEBHOOK_URL_TAKEN']);
  const other = await succeeded(api.post('/webhooks', { url: `${url}/2`, events }));
  expect((await api.patch(`/webhooks/${other.data.id}`, { url })).status).toBe(409);
  expect((await api.patch(path, { url })).status).toBe(200);
  const neighbour = await createAccount('syncwords');
  expect((await neighbour.api.post('/webhooks', { url, events })).status).toBe(201);
});

test.concurrent.each([
  ['https://hooks.test', 'https://hooks.test/'],
  ['https://hooks.test/a', 'https://hooks.test.:443/a#top'],
  ['https://hooks.test/~a%2f', 'https://hooks.test/%7Ea%2F'],
])('%s and %s are one URL', async (first, second) => {
  const { api } = await createAccount('syncwords');
  await succeeded(api.post('/webhooks', { url: first, events }));
  const answer = await api.post('/webhooks', { url: second, events });
  expect(refusal(answer)).toEqual([409, 'WEBHOOK_URL_TAKEN']);
});

test.concurrent('a change keeps the id and secret, and moves waiting deliveries', async () => {
  const retry = { delays: ['300ms'] };
  const { api, path, webhook, publish, receiver } = await createWebhook(500, { retry });
  const { secret, ...shown } = webhook;
  const id = await publish();
  await receiver.waitFor(1);

  const moved = await startSecureReceiver();
  expect((await api.patch(path, { url: moved.url })).body).toEqual({
    data: { ...shown, url: moved.url },
  });
  const [request] = await moved.waitFor(1);
  expect(request.headers).toMatchObject({
    'webhook-id': id,
    'webhook-signature': signatureOf(request, secret),
  });

  const changed = await api.patch(path, { events: ['project.error'] });
  expect(changed.body.data).toEqual({ ...shown, url: moved.url, events: ['project.error'] });
  await publish();
  const wanted = await publish({ type: 'project.error' });
  expect(eventIds(await moved.waitFor(2))).toEqual([id, wanted]);
  expect((await api.patch(path, { event: events })).status).toBe(422);
});

test.concurrent('deleting a webhook drops the deliveries that are not yet made', async () => {
  const retry = { delays: ['200ms'] };
  const { api, path, publish, receiver } = await createWebhook('hang', { retry });
  const clock = await startSecureReceiver({ reply: 500 });
  await succeeded(api.post('/webhooks', { url: clock.url, events }));
  await publish();
  await publish();
  await receiver.waitFor(1);

  expect((await api.delete(path)).status).toBe(204);
  expect(refusal(await api.get(path))).toEqual([404, 'WEBHOOK_NOT_FOUND']);
  // The other webhook's retries show that the deleted one has had several turns.
  await clock.waitFor(clock.requests.length + 4);
  receiver.release(500);
  await clock.waitFor(clock.requests.length + 8);
  expect(receiver.requests).toHaveLength(1);
});

test.concurrent("only an account's own key reaches its webhooks", async () => {
  const { api, path, workspace, receiver } = await createWebhook();
  const [neighbour, foreign] = await Promise.all(
    ['syncwords', 'standard'].map((name) => createAccount(name)),
  );
  for (const key of [undefined, 'unknown', foreign.admin.token, sharedHookjet().operatorKey]) {
    const { status, body } = await api.as(key).get('/webhooks');
    expect([status, Object.keys(body)]).toEqual([401, ['error']]);
  }
  for (const [method, rest] of [
    ['GET', ''],
    ['PATCH', ''],
    ['DELETE', ''],
    ['POST', '/rotate-secret'],
    ['POST', '/test'],
    ['GET', '/deliveries'],
    ['POST', '/deliveries/evt_1/retry'],
  ]) {
    const body = method === 'PATCH' ? { events } : undefined;
    const answer = await neighbour.api.request(method, path + rest, body);
    expect(refusal(answer)).toEqual([404, 'WEBHOOK_NOT_FOUND']);
  }
  const member = api.as((await workspace.createMember()).token);
  expect((await member.post('/webhooks', { url: `${receiver.url}/2`, events })).status).toBe(403);
});

test.concurrent(
  "bad input is refused in the provider's shape, and our fields are ignored",
  async () => {
    const { api, receiver } = await createWebhook();
    expect(refusal(await api.post('/webhooks', '{"url":'))).toEqual([400, 'MALFORMED_JSON']);
    expect(refusal(await api.post('/webhooks', []))).toEqual([422, 'VALIDATION_ERROR']);
    expect((await api.post('/webhooks')).body.error.message).toBe('url: is required');
    expect(refusal(await api.get('/projects'))).toEqual([404, 'NOT_FOUND']);
    const created = await api.post('/webhooks', { url: `${receiver.url}/2`, events, id: 'mine' });
    expect(created.body.data.id).toMatch(/^wh_/);
  },
);

test.concurrent('after an import, an old token manages its old webhook', async () => {
  const hookjet = sharedHookjet();
  const [receiver, { api: routes }] = await Promise.all([
    startSecureReceiver(),
    createAccount('syncwords'),
  ]);
  const workspace = new Workspace(hookjet.api, uniqueName('ws'));
  const [token, secret] = [uniqueName('sw'), `whsec_${randomBytes(24).toString('base64')}`];
  const old = { id: 'wh_01kf0q8w3d5e7g9h2j4m6n8p0r', url: receiver.url };
  const createdAt = '2026-03-01T09:00:00.000Z';
  const account = {
    id: workspace.id,
    profile: 'syncwords',
    users: [{ id: 'owner', admin: true }],
    keys: [{ user_id: 'owner', admin: true, token }],
    endpoints: [{ ...old, secret, event_types: events, created_at: createdAt }],
  };
  await succeeded(hookjet.api.post('/v1/import', { workspaces: [account] }));

  const changed = await routes.as(token).patch(`/webhooks/${old.id}`, { events: EVENTS });
  expect(changed.body).toEqual({ data: { ...old, events: EVENTS, createdAt } });
  await workspace.publish({ type: 'project.stopped' });
  const [request] = await receiver.waitFor(1);
  expect(request.headers['webhook-signature']).toBe(signatureOf(request, secret));
});
