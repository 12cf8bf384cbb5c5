import { createHash, randomBytes, randomInt } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import {
  sharedHookjet,
  startReceiver,
  succeeded,
  uniqueName,
  Workspace,
  type Json,
} from '../support';

const { api } = sharedHookjet();
// Never sent to.
const url = `${sharedHookjet().opsUrl}/hook`;
const newSecret = () => `whsec_${randomBytes(24).toString('base64')}`;
const run = (workspaces: Json[], more = {}) => api.post('/v1/import', { workspaces, ...more });

test('an old token manages its old endpoint, and deliveries verify with the old secrets', async () => {
  const receiver = await startReceiver();
  try {
    const [token, hashed, secret, previous] = [
      uniqueName('old'),
      uniqueName('old'),
      newSecret(),
      newSecret(),
    ];
    const ws = new Workspace(api, uniqueName('ws'));
    const file = [
      {
        id: ws.id,
        profile: await api.createProfile({ verify_url: true }),
        users: [{ id: 17, admin: true }],
        keys: [
          { id: 'k1', user_id: 17, admin: true, token },
          {
            user_id: 17,
            token_sha256: createHash('sha256').update(hashed).digest('hex').toUpperCase(),
          },
        ],
        endpoints: [
          { id: 'k3G7', url: receiver.url, secret, previous_secret: previous, key_id: 'k1' },
          {
            id: 'off',
            url,
            secret,
            user_id: 17,
            scope: 'user',
            status: 'disabled',
            disabled_reason: 'failing',
          },
        ],
      },
    ];
    const counts = {
      workspaces: { created: 1 },
      users: { created: 1 },
      keys: { created: 2 },
      endpoints: { created: 2 },
    };
    expect(await succeeded(run(file, { dry_run: true }))).toMatchObject({
      dry_run: true,
      ...counts,
    });
    expect((await api.get(ws.path)).status).toBe(404);
    expect(await succeeded(run(file))).toMatchObject(counts);

    const renamed = await api.as(token).patch(`${ws.path}/endpoints/k3G7`, { name: 'Mine' });
    expect(renamed.body).toMatchObject({ id: 'k3G7', user_id: '17', key_id: 'k1' });
    expect(await api.as(hashed).list(`${ws.path}/endpoints`)).toMatchObject([
      { id: 'off', disabled_reason: 'failing' },
    ]);

    expect(await succeeded(run(file))).toMatchObject({
      keys: { created: 0, existing: 2 },
      endpoints: { created: 0, existing: 2 },
    });
    expect((await ws.endpoint('k3G7')).name).toBe('Mine');

    await ws.publish({ data: { n: 1 } });
    // A challenge would have come first.
    const [request] = await receiver.waitFor(1);
    for (const each of [secret, previous]) {
      expect(new Webhook(each).verify(request.text, request.headers)).toMatchObject({
        data: { n: 1 },
      });
    }
  } finally {
    await receiver.close();
  }
});

test('every fault is named by its path, and nothing is imported', async () => {
  const good = { id: uniqueName('ws'), endpoints: [{ id: 'a', url, secret: newSecret() }] };
  const secret = newSecret();
  const { status, body } = await run([
    good,
    {
      id: uniqueName('ws'),
      profile: await api.createProfile({ endpoints: { max: 1 } }),
      keys: [{ user_id: 'nobody', token: uniqueName() }],
      endpoints: [
        { id: 'a', url, secret },
        { id: 'a', url, secret },
        { id: 'b', url: 'junk', secret },
        { id: 'c', url },
        { id: 'd', url, secret },
      ],
    },
  ]);
  expect(status).toBe(422);
  expect(body.errors.map(({ location }: Json) => location.replace('workspaces[1].', ''))).toEqual([
    'keys[0].user_id',
    'endpoints[1].id',
    'endpoints[2].url',
    'endpoints[3].secret',
    'endpoints[4]',
  ]);
  expect((await api.get(`/v1/workspaces/${good.id}`)).status).toBe(404);

  const misspelt = await run([{ ...good, users: [{ id: 'u', emale: 'x' }] }]);
  expect(misspelt.body.errors[0].location).toBe('workspaces[0].users[0].emale');
});

test('imported and generated integer ids never meet', async () => {
  const ws = await api.createWorkspace({
    profile: { ids: { endpoint: { prefix: '', format: 'integer' } } },
  });
  const generated = Number((await ws.createEndpoint({ url })).id);
  const endpoint = (id: number) => [{ id: ws.id, endpoints: [{ id, url, secret: newSecret() }] }];
  expect((await run(endpoint(generated))).body.errors[0].location).toBe(
    'workspaces[0].endpoints[0].id',
  );

  const imported = generated + randomInt(1000, 2000);
  await succeeded(run(endpoint(imported)));
  expect(Number((await ws.createEndpoint({ url })).id)).toBeGreaterThan(imported);
});

test('two imports of one file at once create each thing once', async () => {
  const file = Array.from({ length: 20 }, () => ({
    id: uniqueName('ws'),
    endpoints: [1, 2].map((id) => ({
      id,
      url,
      secret: newSecret(),
      description: 'x'.repeat(2000),
    })),
  }));
  const answers = await Promise.all([run(file), run(file)]);
  expect(answers.filter(({ status }) => status !== 200 && status !== 409)).toEqual([]);
  expect(answers.reduce((sum, { body }) => sum + (body.endpoints?.created ?? 0), 0)).toBe(40);
});

test("a member's endpoint with no scope is their own, as it is when created singly", async () => {
  const ws = new Workspace(api, uniqueName('ws'));
  const owners = [
    { user_id: 'ann' },
    { key_id: 'anns' },
    { key_id: 'plain' },
    { user_id: 'boss' },
    { user_id: 'ann', scope: 'workspace' },
    {},
  ];
  await succeeded(
    run([
      {
        id: ws.id,
        users: [{ id: 'ann' }, { id: 'boss', admin: true }],
        keys: [
          { id: 'anns', user_id: 'ann', token: uniqueName() },
          { id: 'plain', user_id: 'boss', token: uniqueName() },
        ],
        endpoints: owners.map((owner, id) => ({ id, url, secret: newSecret(), ...owner })),
      },
    ]),
  );
  const imported = await Promise.all(owners.map((_, id) => ws.endpoint(String(id))));
  const created = await Promise.all(owners.map((owner) => ws.createEndpoint({ url, ...owner })));
  for (const endpoints of [imported, created]) {
    expect(endpoints.map(({ scope }) => scope)).toEqual([
      'user',
      'user',
      'user',
      'workspace',
      'workspace',
      'workspace',
    ]);
  }
});

describe('a repeated import', () => {
  async function setUp() {
    const ws = new Workspace(api, uniqueName('ws'));
    const tokens = [uniqueName(), uniqueName(), uniqueName()];
    const file = {
      id: ws.id,
      users: [{ id: 'boss', admin: true }, { id: 'ann' }],
      keys: [
        { id: 'k1', user_id: 'boss', token: tokens[0] },
        { user_id: 'boss', token: tokens[1] },
        { user_id: 'ann', token: tokens[2] },
      ],
      endpoints: [
        { id: 'shared', url, secret: newSecret() },
        { id: 'anns', url, secret: newSecret(), user_id: 'ann', scope: 'user' },
      ],
    };
    await succeeded(run([file]));
    const statuses = () =>
      Promise.all(
        tokens.map(async (token) => (await api.as(token).get(`${ws.path}/endpoints`)).status),
      );
    const idsOf = async (part: string) =>
      (await api.list(`${ws.path}/${part}`)).map(({ id }) => id);
    return { ws, file, statuses, idsOf };
  }

  test('revives no key, endpoint or user, unless asked to, and still adds what is new', async () => {
    const { ws, file, statuses, idsOf } = await setUp();
    await succeeded(api.delete(`${ws.path}/users/ann`));
    await succeeded(api.delete(`${ws.path}/endpoints/shared`));
    for (const id of await idsOf('keys')) await succeeded(api.delete(`${ws.path}/keys/${id}`));

    file.endpoints.push({ id: 'new', url, secret: newSecret() });
    const report = await succeeded(run([file]));
    expect(await statuses()).toEqual([401, 401, 401]);
    expect([await idsOf('users'), await idsOf('endpoints')]).toEqual([['boss'], ['new']]);
    expect(report).toMatchObject({
      users: { created: 0, existing: 1, deleted: 1 },
      keys: { created: 0, existing: 0, deleted: 3 },
      endpoints: { created: 1, existing: 0, deleted: 2 },
    });

    await succeeded(run([file], { restore_deleted: true }));
    expect(await statuses()).toEqual([200, 200, 200]);
  });

  test('revives no workspace, and lets nobody into a later one of its id', async () => {
    const { ws, file, statuses, idsOf } = await setUp();
    await succeeded(api.delete(ws.path));
    await succeeded(run([file]));
    expect((await api.get(ws.path)).status).toBe(404);

    await api.createWorkspace({ id: ws.id });
    await succeeded(run([file]));
    expect([await statuses(), await idsOf('endpoints')]).toEqual([[401, 401, 401], []]);
  });
});

test('an endpoint that follows a deleted key starts again only if the import restores it', async () => {
  const ws = await api.createWorkspace({ profile: { endpoints: { follow_key: true } } });
  const creator = await ws.createMember({ admin: true });
  const { id } = await succeeded(creator.api.post(`${ws.path}/endpoints`, { url }));
  await succeeded(api.delete(`${ws.path}/keys/${creator.keyId}`));

  const key = { id: creator.keyId, user_id: creator.id, admin: true, token: uniqueName() };
  const file = [{ id: ws.id, keys: [key] }];
  const { body } = await run(file);
  expect((await ws.endpoint(id)).blocked_by).toBe('key_deleted');
  expect(body.errors).toMatchObject([{ location: 'workspaces[0].keys[0].id' }]);

  await succeeded(run(file, { restore_deleted: true }));
  expect((await ws.endpoint(id)).blocked_by).toBeNull();
});

test.concurrent.each(['my-secret1', 'wh', 'correct horse battery staple 2025'])(
  'the text %s is no base64 secret, and the refusal says how to sign with it',
  async (secret) => {
    const workspace = { id: uniqueName('ws'), endpoints: [{ id: 'e1', url, secret }] };
    const refused = await run([workspace]);
    expect(refused.status).toBe(422);
    expect(refused.text).toContain('signature.key');
    expect((await api.get(`/v1/workspaces/${workspace.id}`)).status).toBe(404);

    const profile = await api.createProfile({ signature: { key: 'text' } });
    await succeeded(run([{ ...workspace, profile }]));
  },
);

test.concurrent("a database export's times and nulls are read", async () => {
  const ws = new Workspace(api, uniqueName('ws'));
  const endpoint = (id: string, created_at: unknown) => ({
    id,
    url,
    secret: newSecret(),
    created_at,
  });
  const endpoints = [
    endpoint('utc', '2025-03-04 09:00:00+00'),
    endpoint('offset', '2025-03-04 14:30:00.000000+05:30'),
    { ...endpoint('unknown', null), name: null, previous_secret: null, status: null },
  ];
  await succeeded(run([{ id: ws.id, endpoints }]));
  expect((await ws.endpoint('utc')).created_at).toBe('2025-03-04T09:00:00.000Z');
  expect((await ws.endpoint('offset')).created_at).toBe('2025-03-04T09:00:00.000Z');
  expect((await ws.endpoint('unknown')).status).toBe('active');
});
