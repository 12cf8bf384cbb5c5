import { sharedHookjet, succeeded, uniqueName } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
// Never sent to.
const url = `${hookjet.opsUrl}/hook`;

const idsAt = async (path: string, filters: Record<string, string>) =>
  (await api.list(path, { limit: '1', ...filters })).map(({ id }) => id);

test('a list has those with every pair, and a change replaces it whole', async () => {
  const crm = uniqueName(`it's "?" & é`);
  const make = (id: string, plan: string) =>
    api.createWorkspace({ id: uniqueName(id), metadata: { crm, plan } });
  const [free, pro] = [await make('a', 'free'), await make('b', 'pro')];
  const found = (more = {}) => idsAt('/v1/workspaces', { 'metadata[crm]': crm, ...more });
  expect(await found()).toEqual([free.id, pro.id]);
  expect(await found({ 'metadata[plan]': 'pro' })).toEqual([pro.id]);

  const after = async (fields: object) => (await succeeded(api.patch(pro.path, fields))).metadata;
  expect(await after({ name: 'Pro' })).toEqual({ crm, plan: 'pro' });
  expect(await after({ metadata: { plan: 'max' } })).toEqual({ plan: 'max' });
  expect(await found()).toEqual([free.id]);
  expect((await api.list(`${pro.path}/audit-log`))[0].changes).toEqual([
    { field: 'metadata.crm', from: crm, to: null },
    { field: 'metadata.plan', from: 'pro', to: 'max' },
  ]);
  expect(await after({ metadata: null })).toEqual({});
});

test('a customer labels an endpoint, and finds it by the label', async () => {
  const ws = await api.createWorkspace();
  const customer = (await ws.createMember({ admin: true })).api;
  const path = `${ws.path}/endpoints`;
  expect((await ws.createEndpoint({ url })).metadata).toEqual({});
  const { id } = await succeeded(customer.post(path, { url, metadata: { env: 'test' } }));
  await succeeded(customer.patch(`${path}/${id}`, { metadata: { env: 'live' } }));

  expect(await idsAt(path, { 'metadata[env]': 'test' })).toEqual([]);
  expect(await idsAt(path, { 'metadata[env]': 'live' })).toEqual([id]);
  expect((await customer.list(`${ws.path}/audit-log`))[0].changes).toEqual([
    { field: 'metadata.env', from: 'test', to: 'live' },
  ]);
});

test("a workspace's own is not in the audit log that its users read", async () => {
  const ws = await api.createWorkspace({ metadata: { risk: 'high' } });
  await succeeded(api.patch(ws.path, { metadata: { risk: 'low' } }));
  await succeeded(api.patch(ws.path, { name: 'Acme', metadata: {} }));
  const customer = (await ws.createMember({ admin: true })).api;
  const entries = await customer.list(`${ws.path}/audit-log`, { target_id: ws.id });
  expect(entries).toMatchObject([
    { action: 'workspace.updated', changes: [{ field: 'name' }] },
    { action: 'workspace.created' },
  ]);
  expect(JSON.stringify(entries)).not.toMatch(/metadata|risk/);
});

test('an import brings it', async () => {
  const [id, metadata] = [uniqueName('ws'), { old_id: '7' }];
  const endpoints = [{ id: 'e1', url, secret: `whsec_${'A'.repeat(44)}`, metadata }];
  await succeeded(api.post('/v1/import', { workspaces: [{ id, metadata, endpoints }] }));
  for (const path of [id, `${id}/endpoints/e1`])
    expect((await api.get(`/v1/workspaces/${path}`)).body.metadata).toEqual(metadata);
});

test.each([
  ['must be an object', ['a']],
  ['must have a string for "a"', { a: 1 }],
  ['at most 500 characters', { a: 'x'.repeat(501) }],
  ['1 to 64 characters', { '': 'x' }],
  ['without [ ]', { 'a[b]': 'x' }],
  ['at most 50 names', Object.fromEntries(Array.from({ length: 51 }, (_, n) => [n, '']))],
])('bad metadata is refused: %s', async (message, metadata) => {
  const { body } = await api.put(`/v1/workspaces/${uniqueName()}`, { metadata });
  expect(body.errors).toEqual([
    { location: 'metadata', message: expect.stringContaining(message) },
  ]);
});

test.each([
  'workspaces?metadata=a',
  'workspaces?metadata=a&metadata[a]=1',
  'workspaces?metadata[]=1',
  'workspaces?metadata[a][b]=1',
  'workspaces?metadata[a]=1&metadata[a]=2',
  'workspaces?metadata[a]=%00',
  'workspaces?metadata[__proto__]=1',
  'profiles?metadata[a]=1',
])('%s is refused', async (path) => {
  expect((await api.get(`/v1/${path}`)).status).toBe(422);
});
