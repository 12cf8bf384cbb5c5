import { createAccount, type Json, sharedHookjet, succeeded } from '../support';
import { addEndpoint, createCustomer, ENDPOINTS, ISO_TIME, READY } from './customer';

// No event is published in the tests that use it.
const url = 'https://hooks.test/faylee';
const valid = { name: 'Bot', url, subscribed_events: [READY.type] };
const longUrl = (length: number) => `${url}/`.padEnd(length, 'a');

test.concurrent(
  'a new endpoint is active, and has its events in the order of the catalog',
  async () => {
    const { api } = await createAccount('faylee');
    const subscribed_events = ['recording_link.completed', 'recording.ready'];
    const webhook_endpoint = { ...valid, subscribed_events, active: false };
    const { status, body } = await api.post(ENDPOINTS, { webhook_endpoint });

    expect(status).toBe(201);
    expect(body).toEqual({
      id: expect.any(Number),
      name: 'Bot',
      url,
      subscribed_events: ['recording.ready', 'recording_link.completed'],
      active: true,
      disabled_reason: null,
      created_at: expect.stringMatching(ISO_TIME),
      disabled_explanation: null,
      previous_secret_expires_at: null,
      latest_delivery: null,
    });
    expect(await api.get(`${ENDPOINTS}/${body.id}`)).toMatchObject({ status: 200, body });
    expect((await api.get(ENDPOINTS)).body).toEqual({ webhook_endpoints: [body] });
  },
);

test.concurrent('the list is sorted by name, and is not paged', async () => {
  const { api, workspace } = await createAccount('faylee');
  const names = ['alpha', 'Beta', ...Array.from({ length: 260 }, (_, n) => `n${100 + n}`), 'Zulu'];
  const endpoints = names
    .toReversed()
    .map((name, n) => ({ id: n + 1, name, url, secret: 'old', event_types: [READY.type] }));
  await succeeded(
    workspace.api.post('/v1/import', { workspaces: [{ id: workspace.id, endpoints }] }),
  );

  const { webhook_endpoints: listed } = await succeeded(api.get(ENDPOINTS));
  expect(listed.map(({ name }: Json) => name)).toEqual(names);
});

test.concurrent('a change touches only the four fields, and only those that it names', async () => {
  const { created, change } = await addEndpoint(await createAccount('faylee'), { url });
  const changes = [
    { name: 'Other' },
    { url: `${url}/2` },
    { subscribed_events: ['issue.created'] },
  ];
  let expected = created;
  for (const fields of changes) {
    expect(await change(fields)).toEqual((expected = { ...expected, ...fields }));
  }
  expect(await change({ id: 1, disabled_reason: 'gone', profile: 'standard' })).toEqual(expected);
});

test.concurrent('an endpoint says why it is off, while it is off', async () => {
  const { created, change } = await addEndpoint(await createAccount('faylee'), { url });
  expect(await change({ active: false })).toMatchObject({
    active: false,
    disabled_reason: 'manual',
    disabled_explanation: expect.stringContaining('by hand'),
  });
  expect(await change({ active: true })).toEqual(created);
});

test.concurrent('unknown names are dropped, and so are ping, patterns and repeats', async () => {
  const subscribed_events = [
    'ping',
    'issue.created',
    'nope',
    'recording.*',
    '*',
    '',
    'issue.created',
  ];
  const endpoint = await addEndpoint(await createAccount('faylee'), { url, subscribed_events });
  expect(endpoint.created.subscribed_events).toEqual(['issue.created']);
  expect(await endpoint.change({ subscribed_events })).toEqual(endpoint.created);
});

test.concurrent(
  'a pattern that was set through /v1 is shown as the names that it takes',
  async () => {
    const { api, workspace } = await createAccount('faylee');
    const { id } = await workspace.createEndpoint({ url, event_types: ['recording.*', 'issue.*'] });
    expect((await api.get(`${ENDPOINTS}/${id}`)).body).toMatchObject({
      name: '',
      subscribed_events: ['recording.ready', 'issue.created'],
    });
  },
);

test.concurrent('a name can have 100 characters, and a URL 2,000 with either scheme', async () => {
  const fields = { name: '🎬'.repeat(100), url: longUrl(2000) };
  const { created, change } = await addEndpoint(await createAccount('faylee'), fields);
  expect(created).toMatchObject(fields);
  expect((await change({ url: 'http://hooks.test/' })).url).toBe('http://hooks.test/');
});

test.concurrent('invalid fields get 422 with the cause, and change nothing', async () => {
  const account = await createAccount('faylee');
  const { api } = account;
  const { created, path } = await addEndpoint(account, { url });
  const noEvent = 'Subscribed events must name at least one known event type';
  const cases: [object, string][] = [
    [{ url: 'ftp://hooks.test/' }, 'URL must start with http:// or https://'],
    [{ url: '' }, 'URL must start with http:// or https://'],
    [{ url: longUrl(2001) }, 'URL must be at most 2000 characters'],
    [{ url: null }, 'URL must be a string'],
    [{ name: 'n'.repeat(101) }, 'Name must have at most 100 characters'],
    [{ name: ' ' }, 'Name must not be blank'],
    [{ subscribed_events: [] }, noEvent],
    [{ subscribed_events: ['ping', 'nope', '*'] }, noEvent],
    [{ subscribed_events: READY.type }, 'Subscribed events must be a list'],
  ];
  for (const [fields, error] of cases) {
    const refusal = { status: 422, body: { error } };
    const webhook_endpoint = { ...valid, ...fields };
    expect(await api.post(ENDPOINTS, { webhook_endpoint })).toMatchObject(refusal);
    expect(await api.patch(path, { webhook_endpoint: fields })).toMatchObject(refusal);
  }

  const errorOf = async (body: unknown) => (await api.post(ENDPOINTS, body)).body.error;
  expect(await errorOf({ webhook_endpoint: { name: 'Bot', url } })).toBe(noEvent);
  expect(await errorOf({ webhook_endpoint: { ...valid, url: undefined } })).toBe('URL is required');
  expect(await errorOf(valid)).toMatch(/^webhook_endpoint must be an object/);
  expect(await errorOf('{')).toMatch(/not JSON/);
  expect((await api.patch(path, { webhook_endpoint: { active: 'no' } })).status).toBe(422);
  expect((await api.get(ENDPOINTS)).body).toEqual({ webhook_endpoints: [created] });
});

test.concurrent('the secret is whsec_ and 40 characters, and is kept out of sight', async () => {
  const account = await createAccount('faylee');
  const { path, secret } = await addEndpoint(account, { url });
  const { status, body } = await account.api.post(`${path}/secret`);
  expect([status, body]).toEqual([
    200,
    { signing_secret: expect.stringMatching(/^whsec_\w{40}$/) },
  ]);
  expect(await secret()).toBe(body.signing_secret);

  const random = body.signing_secret.slice('whsec_'.length);
  const stored = await sharedHookjet().query('select e::text from endpoints e where url = $1', [
    url,
  ]);
  expect(stored.length).toBeGreaterThan(0);
  expect(JSON.stringify(stored)).not.toContain(random);
  expect(JSON.stringify(stored)).not.toContain(Buffer.from(random).toString('hex'));
  expect((await account.api.get(ENDPOINTS)).text).not.toContain(random);
});

test.concurrent('a member gets 403 from every route, and a stranger 401 or 404', async () => {
  const account = await createAccount('faylee');
  const { created, path, show } = await addEndpoint(account, { url });
  const statuses = async (token: string | undefined) => {
    const api = account.api.as(token);
    const body = { webhook_endpoint: { active: false } };
    const answers = await Promise.all([
      api.get(ENDPOINTS),
      api.post(ENDPOINTS, body),
      api.get(path),
      api.patch(path, body),
      api.post(`${path}/secret`),
      api.delete(path),
    ]);
    return answers.map(({ status }) => status);
  };

  const member = await account.workspace.createMember();
  expect(await statuses(member.token)).toEqual(Array(6).fill(403));
  expect(await statuses(undefined)).toEqual(Array(6).fill(401));
  expect(await statuses((await createAccount('standard')).admin.token)).toEqual(Array(6).fill(401));
  const neighbour = await createAccount('faylee');
  expect(await statuses(neighbour.admin.token)).toEqual([200, 422, 404, 404, 404, 404]);
  expect(await show()).toEqual(created);
});

test.concurrent("an endpoint is the workspace's, and outlives the admin who made it", async () => {
  const { api, workspace, admin, endpoint, receiver } = await createCustomer();
  const successor = api.as((await workspace.createMember({ admin: true })).token);
  await succeeded(workspace.api.delete(`${workspace.path}/users/${admin.id}`));

  const renamed = await successor.patch(endpoint.path, { webhook_endpoint: { name: 'Ours' } });
  expect(renamed).toMatchObject({ status: 200, body: { name: 'Ours', active: true } });
  await workspace.publish(READY);
  await receiver.waitFor();
});

test.concurrent('deleting an endpoint deletes its log', async () => {
  const { api, workspace, endpoint } = await createCustomer();
  await workspace.publish(READY);
  const { id } = await endpoint.latest('succeeded');
  const rows = () => sharedHookjet().query('select from log_deliveries where alias = $1', [id]);
  expect(await rows()).toHaveLength(1);

  expect(await api.delete(endpoint.path)).toMatchObject({ status: 204, text: '' });
  expect(await rows()).toHaveLength(0);
  expect(await api.get(endpoint.path)).toMatchObject({
    status: 404,
    body: { error: 'There is no such endpoint' },
  });
});

test.concurrent('creating, changing and deleting are in the audit log', async () => {
  const account = await createAccount('faylee');
  const { api, admin, workspace } = account;
  const { created, path, change } = await addEndpoint(account, { url });
  await change({ name: 'Other' });
  await api.delete(path);

  const actor = { user_id: admin.id, key_id: admin.keyId };
  const target_id = String(created.id);
  expect(await admin.api.list(`${workspace.path}/audit-log`, { target_id })).toMatchObject([
    { action: 'endpoint.deleted', actor },
    { action: 'endpoint.updated', actor, details: { fields: ['name'] } },
    { action: 'endpoint.created', actor },
  ]);
});

test.concurrent('testing, rotating and redelivering are not among these routes', async () => {
  const account = await createAccount('faylee');
  const { path } = await addEndpoint(account, { url });
  for (const action of ['test', 'rotate-secret', 'redeliver']) {
    expect((await account.api.post(`${path}/${action}`)).status).toBe(404);
  }
});

test.concurrent(
  'an endpoint that was made without a name can be saved back as it is shown',
  async () => {
    const { api } = await createAccount('faylee');
    const made = await succeeded(
      api.post(ENDPOINTS, { webhook_endpoint: { ...valid, name: undefined } }),
    );
    const path = `${ENDPOINTS}/${made.id}`;
    const shown = await succeeded(api.get(path));
    expect(await api.patch(path, { webhook_endpoint: shown })).toMatchObject({
      status: 200,
      body: shown,
    });
  },
);
