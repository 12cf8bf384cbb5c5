import { sharedHookjet, startReceiver, succeeded } from '../support';

const { api } = sharedHookjet();
// Never sent to.
const url = `${sharedHookjet().opsUrl}/hook`;
const catalog = [{ name: 'invoice.paid' }, { name: 'invoice.sent' }];

test.concurrent('the limit and one endpoint a URL hold against requests that race', async () => {
  const ws = await api.createWorkspace({ profile: { endpoints: { max: 3, unique_url: true } } });
  const race = async (urlOf: (n: number) => string) => {
    const answers = await Promise.all(
      Array.from({ length: 12 }, (_, n) => api.post(`${ws.path}/endpoints`, { url: urlOf(n) })),
    );
    return answers.map(({ status, body }) => body.code ?? status).sort();
  };
  expect(await race((n) => (n % 2 ? url : ` ${url.replace('http', 'HTTP')}`))).toEqual([
    201,
    ...Array(11).fill('ENDPOINT_URL_TAKEN'),
  ]);
  expect(await race((n) => `${url}/${n}`)).toEqual([
    201,
    201,
    ...Array(10).fill('ENDPOINT_LIMIT_REACHED'),
  ]);

  const [first, second] = await api.list(`${ws.path}/endpoints`);
  expect((await api.patch(`${ws.path}/endpoints/${second.id}`, { url: first.url })).status).toBe(
    409,
  );
});

test.concurrent('event names are held against the catalog', async () => {
  const strict = await api.createWorkspace({ profile: { event_types: catalog } });
  const { body } = await api.post(`${strict.path}/endpoints`, {
    url,
    event_types: ['invoice.*', 'order.*', 'x'],
  });
  expect(body).toMatchObject({
    code: 'EVENT_TYPES_UNKNOWN',
    unknown: ['order.*', 'x'],
    valid: ['invoice.paid', 'invoice.sent'],
  });
  expect(await api.list(`${strict.path}/event-types`, { limit: '1' })).toMatchObject(catalog);
  const exported = await succeeded(api.get(`${strict.path}/event-types/openapi`));
  expect(Object.keys(exported.webhooks)).toEqual(['invoice.paid', 'invoice.sent']);

  const lenient = await api.createWorkspace({
    profile: { event_types: catalog, endpoints: { unknown_event_types: 'drop' } },
  });
  const kept = await lenient.createEndpoint({
    url,
    event_types: ['x', 'invoice.paid', 'webhook.test'],
  });
  expect(kept.event_types).toEqual(['invoice.paid']);
  const none = await api.post(`${lenient.path}/endpoints`, { url, event_types: ['x'] });
  expect(none.body.code).toBe('EVENT_TYPES_REQUIRED');
});

test.concurrent(
  'a URL must echo the challenge when it is given or changed, or nothing is saved',
  async () => {
    const [willing, silent] = await Promise.all([
      startReceiver({ answerChallenges: true }),
      startReceiver(),
    ]);
    try {
      const ws = await api.createWorkspace({ profile: { verify_url: true } });
      const refused = await api.post(`${ws.path}/endpoints`, { url: silent.url });
      expect(refused.body.code).toBe('URL_VERIFICATION_FAILED');

      const { id } = await ws.createEndpoint({ url: willing.url });
      const path = `${ws.path}/endpoints/${id}`;
      await succeeded(api.patch(path, { url: willing.url, name: 'kept' }));
      expect(willing.challenges).toHaveLength(1);
      expect((await api.patch(path, { url: silent.url, name: 'lost' })).status).toBe(422);
      expect(await api.list(`${ws.path}/endpoints`)).toMatchObject([
        { url: willing.url, name: 'kept' },
      ]);
    } finally {
      await Promise.all([willing.close(), silent.close()]);
    }
  },
);

test.concurrent('a workspace endpoint follows its key and the switches', async () => {
  const ws = await api.createWorkspace({ profile: { endpoints: { follow_key: true } } });
  const [creator, other] = [
    await ws.createMember({ admin: true }),
    await ws.createMember({ admin: true }),
  ];
  const { id } = await succeeded(creator.api.post(`${ws.path}/endpoints`, { url }));
  const path = `${ws.path}/endpoints/${id}`;
  const key = `${ws.path}/keys/${creator.keyId}`;
  const user = `${ws.path}/users/${creator.id}`;

  for (const [method, target, field, block, refusal] of [
    ['PATCH', key, 'active', 'key_inactive', undefined],
    ['PATCH', key, 'admin', 'key_not_admin', undefined],
    ['PUT', user, 'admin', 'key_not_admin', undefined],
    ['PUT', user, 'active', 'owner_inactive', undefined],
    ['PUT', ws.path, 'webhooks_enabled', 'webhooks_disabled', 'WEBHOOKS_DISABLED'],
    [
      'PUT',
      ws.path,
      'workspace_scope_enabled',
      'workspace_scope_disabled',
      'WORKSPACE_SCOPE_DISABLED',
    ],
  ] as const) {
    await succeeded(api.request(method, target, { [field]: false }));
    expect((await ws.endpoint(id)).blocked_by).toBe(block);
    expect((await other.api.patch(path, { name: 'x' })).body.code).toBe(refusal);
    await ws.waitForDelivery({ event_id: (await ws.publish()).id, state: 'cancelled' });
    await succeeded(api.request(method, target, { [field]: true }));
    expect((await ws.endpoint(id)).blocked_by).toBeNull();
  }

  await succeeded(api.delete(key));
  expect((await ws.endpoint(id)).blocked_by).toBe('key_deleted');
  expect((await other.api.patch(path, { name: 'x' })).body.code).toBe('ENDPOINT_KEY_DELETED');
  await succeeded(api.put(ws.path, { workspace_scope_enabled: false }));
  expect((await other.api.delete(path)).status).toBe(204);
});

test.concurrent(
  'a profile can keep endpoints to admins, number them, and show a secret only once',
  async () => {
    const ws = await api.createWorkspace({
      profile: {
        endpoints: { admins_only: true },
        ids: { endpoint: { prefix: '', format: 'integer' } },
        secret: { reveal: false },
      },
    });
    const member = await ws.createMember();
    expect((await member.api.get(`${ws.path}/endpoints`)).body.code).toBe('ADMIN_REQUIRED');
    const { id } = await ws.createEndpoint({ url });
    expect(id).toMatch(/^\d+$/);
    expect((await api.post(`${ws.path}/endpoints/${id}/secret`)).body.code).toBe(
      'SECRET_NOT_REVEALABLE',
    );
  },
);

test.concurrent("a workspace's profile changes under its endpoints only by force", async () => {
  const ws = await api.createWorkspace({ name: 'Acme', external_id: 7 });
  const follower = await ws.createEndpoint({ url });
  const own = await ws.createEndpoint({ url, profile: 'standard' });
  const profile = await api.createProfile({ timeout: '1s' });
  expect((await api.put(ws.path, { profile })).status).toBe(409);
  expect((await api.put(ws.path, { profile, force: true })).body).toMatchObject({
    profile,
    name: 'Acme',
    external_id: 7,
  });
  expect((await ws.endpoint(follower.id)).profile).toBe(profile);
  expect((await ws.endpoint(own.id)).profile).toBe('standard');
});

test.concurrent('endpoints are listed by status and time, with inclusive bounds', async () => {
  const ws = await api.createWorkspace();
  for (const day of [3, 1, 2]) {
    const status = day === 2 ? 'disabled' : 'active';
    await ws.createEndpoint({ url, id: `day-${day}`, created_at: `2026-01-0${day}`, status });
  }
  const ids = async (filters: Record<string, string>) =>
    (await api.list(`${ws.path}/endpoints`, { limit: '1', ...filters })).map(({ id }) => id);
  expect(await ids({ status: 'active' })).toEqual(['day-1', 'day-3']);
  expect(
    await ids({ created_since: '2026-01-02', created_until: '2026-01-03T01:00+01:00' }),
  ).toEqual(['day-2', 'day-3']);
  expect(await ids({ updated_until: '2020-01-01' })).toEqual([]);
});
