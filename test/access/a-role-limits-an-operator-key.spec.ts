import { status } from '@grpc/grpc-js';
import { sharedHookjet, startReceiver, succeeded, uniqueName, until } from '../support';
import { tablesHolding } from '../support/dump';
import { connectProducers, TRANSPORTS } from '../support/producers';

const hookjet = sharedHookjet();
const { api } = hookjet;
const bearer = ({ token }: { token: string }) => ({ authorization: `Bearer ${token}` });

test('a key is shown once, stored as a hash, and listed with its last use', async () => {
  const key = await api.createOperator('viewer', 'On call');
  await succeeded(key.api.get('/v1/status'));
  const listed = await until(async () =>
    (await api.list('/v1/operator-keys')).find(
      ({ id, last_used_at }) => id === key.id && last_used_at,
    ),
  );
  expect(Object.keys(listed)).toEqual(['id', 'name', 'role', 'created_at', 'last_used_at']);
  expect(listed).toMatchObject({ name: 'On call', role: 'viewer' });
  expect(await tablesHolding(hookjet, key.token)).toEqual([]);

  const { body } = await api.post('/v1/operator-keys', { name: '', role: 'root' });
  expect(body.errors.map(({ location }) => location)).toEqual(['name', 'role']);
});

test.each(TRANSPORTS)(
  'only an admin key publishes by %s, until it is deleted',
  async (transport) => {
    const producers = await connectProducers(hookjet, hookjet.natsUrl);
    try {
      const ws = await api.createWorkspace();
      for (const role of ['provisioner', 'support', 'viewer']) {
        const refused = await producers.publish(
          transport,
          ws.event(),
          bearer(await api.createOperator(role)),
        );
        expect(refused.error).toMatchObject({
          code: 'ROLE_REQUIRED',
          detail: expect.stringContaining(role),
        });
        expect(refused.status).toBe({ rest: 403, grpc: status.PERMISSION_DENIED }[transport]);
      }
      const admin = await api.createOperator('admin');
      const { id } = await producers.publish(transport, ws.event(), bearer(admin));
      const event = await until(() => succeeded(api.get(`${ws.path}/events/${id}`)));
      expect(event.producer_key_id).toBe(admin.id);

      await succeeded(api.delete(`/v1/operator-keys/${admin.id}`));
      expect((await producers.publish(transport, ws.event(), bearer(admin))).error.code).toBe(
        'UNAUTHORIZED',
      );
    } finally {
      await producers.close();
    }
  },
);

test('support reads bodies and replies, and a viewer finds them in no answer', async () => {
  const [said, replied] = [uniqueName('said'), uniqueName('replied')];
  const receiver = await startReceiver({ reply: { status: 500, body: replied } });
  const producers = await connectProducers(hookjet, hookjet.natsUrl);
  try {
    const ws = await api.createWorkspace();
    const user = await ws.createUser();
    const endpoint = await ws.createEndpoint({ url: receiver.url, scope: 'user', user_id: user });
    const { id } = await ws.publish({ data: { said }, recipients: [{ user_id: user }] });
    const delivery = await ws.waitForDelivery({ state: 'failed' });
    await producers.emit(ws.event({ type: 'not a type', data: { said } }));
    const [refusal] = await until(async () => {
      const found = await api.list('/v1/refusals', { workspace: ws.id, kept: 'true' });
      return found.length > 0 && found;
    });

    const paths = [
      `${ws.path}/deliveries/${delivery.id}`,
      `${ws.path}/events/${id}`,
      `/v1/refusals/${refusal.id}`,
    ];
    const lists = [
      `${ws.path}/deliveries`,
      `${ws.path}/events`,
      `${ws.path}/endpoints/${endpoint.id}`,
    ];
    const [support, viewer] = [
      await api.createOperator('support'),
      await api.createOperator('viewer'),
    ];
    for (const path of paths) expect((await support.api.get(path)).text).toContain(said);
    expect((await support.api.get(paths[0])).text).toContain(replied);
    for (const path of [...paths, ...lists]) {
      const answer = JSON.stringify(await succeeded(viewer.api.get(path)));
      for (const hidden of [said, replied, endpoint.secret]) expect(answer).not.toContain(hidden);
    }

    const headers = { 'x-on-behalf-of': user };
    expect(await succeeded(viewer.api.get(paths[0], { headers }))).toMatchObject({
      body: null,
      withheld: true,
    });
    const reveal = await support.api.post(
      `${ws.path}/endpoints/${endpoint.id}/secret`,
      {},
      { headers },
    );
    expect(reveal.body).toMatchObject({ code: 'ROLE_REQUIRED', roles: ['admin'] });
    await succeeded(api.post('/v1/refusals/discard', { workspace: ws.id }));
  } finally {
    await Promise.all([receiver.close(), producers.close()]);
  }
});

test('support opens the portal only to read, on the record, and for as long as its key lasts', async () => {
  const ws = await api.createWorkspace();
  const user_id = await ws.createUser({ admin: true });
  const support = await api.createOperator('support');
  const ask = (read_only?: boolean) =>
    support.api.post(`${ws.path}/portal-links`, { user_id, read_only });
  expect([(await ask()).status, (await ask(false)).status]).toEqual([403, 403]);
  const link = api.as((await succeeded(ask(true))).url.split('#token=')[1]);
  expect((await succeeded(link.get('/v1/portal/session'))).read_only).toBe(true);

  const product = await api.createOperator('provisioner');
  await succeeded(product.api.post(`${ws.path}/portal-links`, { user_id }));
  const opened = await api.list(`${ws.path}/audit-log`, { action: 'user.portal_opened' });
  expect(opened).toMatchObject([{ key: { name: support.name }, details: { read_only: true } }]);

  await succeeded(api.delete(`/v1/operator-keys/${support.id}`));
  expect((await link.get('/v1/portal/session')).status).toBe(401);
});

test('support cancels no job of a kind that it cannot start', async () => {
  const ws = await api.createWorkspace();
  const support = await api.createOperator('support');
  const job = await succeeded(api.post(`${ws.path}/erasures`, { reference: 'order-1' }));
  for (const path of [`/v1/jobs/${job.id}/cancel`, `${ws.path}/jobs/${job.id}/cancel`])
    expect((await support.api.post(path)).body.code).toBe('ROLE_REQUIRED');
});

test("one key never gets the answer that was kept for another's Idempotency-Key", async () => {
  const [one, other] = [await api.createOperator('admin'), await api.createOperator('admin')];
  const options = { headers: { 'idempotency-key': uniqueName() } };
  const create = async ({ api: client }: typeof one) =>
    (await succeeded(client.post('/v1/producer-keys', { name: 'billing' }, options))).token;
  const first = await create(one);
  expect(await create(one)).toBe(first);
  expect(await create(other)).not.toBe(first);
});
