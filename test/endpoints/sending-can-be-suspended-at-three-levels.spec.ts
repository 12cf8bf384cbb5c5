import { type Hookjet, startHookjet, startReceiver, succeeded } from '../support';

let hookjet: Hookjet;

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' });
});

/** A workspace whose endpoint has one delivery that waits for a retry. */
async function customer(profile = {}) {
  const receiver = await startReceiver({ reply: 500, answerChallenges: true });
  const ws = await hookjet.api.createWorkspace({
    profile: { retry: { delays: ['1h'] }, ...profile },
  });
  const { id } = await ws.createEndpoint({ url: receiver.url });
  await ws.publish();
  const delivery = await ws.waitForDelivery({ state: 'failed' });
  return { ws, receiver, id, path: `${ws.path}/endpoints/${id}`, delivery };
}

const LEVELS = {
  endpoint: (verb: string, ws: string, id: string) => ['endpoints', verb, ws, id],
  workspace: (verb: string, ws: string) => ['workspaces', verb, ws],
  installation: (verb: string) => [verb],
};

test.each(Object.entries(LEVELS))(
  'a suspended %s shows as such, and no test or challenge goes out',
  async (level, command) => {
    const { api } = hookjet;
    const { ws, receiver, id, path, delivery } = await customer({ verify_url: true });
    expect((await hookjet.run(command('suspend', ws.id, id))).code).toBe(0);

    expect(await ws.endpoint(id)).toMatchObject({
      status: 'active',
      suspended: level === 'endpoint',
      suspended_by: level,
    });
    expect((await ws.delivery(delivery.id)).waiting_for).toBe('suspension');
    for (const { status, body } of [
      await api.post(`${path}/test`),
      await api.patch(path, { url: `${receiver.origin}/moved` }),
    ]) {
      expect([status, body.code, body.suspended_by]).toEqual([409, 'ENDPOINT_SUSPENDED', level]);
    }
    expect([receiver.requests.length, receiver.challenges.length]).toEqual([1, 1]);

    expect((await hookjet.run(command('resume', ws.id, id))).code).toBe(0);
    expect((await ws.endpoint(id)).suspended_by).toBeNull();
    expect(await ws.delivery(delivery.id)).toMatchObject({ state: 'failed', waiting_for: null });
    expect((await api.post(`${path}/test`)).status).toBe(200);
  },
);

test('sending again is accepted while suspended', async () => {
  const { ws, path, delivery } = await customer();
  await succeeded(hookjet.api.patch(path, { suspended: true }));
  const answers = [
    await hookjet.api.post(`${ws.path}/deliveries/${delivery.id}/retry`),
    await hookjet.api.post(`${ws.path}/deliveries/${delivery.id}/redeliver`),
    await hookjet.api.post(`${path}/recover`, { since: delivery.created_at }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([202, 202, 202]);
});

test('a member suspends their own endpoint, which is a change like any other', async () => {
  const [ws, receiver] = [await hookjet.api.createWorkspace(), await startReceiver()];
  const { api } = await ws.createMember();
  const created = await api.post(`${ws.path}/endpoints`, { url: receiver.url });
  const path = `${ws.path}/endpoints/${created.body.id}`;
  for (const suspended of ['yes', null])
    expect((await api.patch(path, { suspended })).body.errors[0].location).toBe('suspended');

  const suspended = await api.patch(path, { suspended: true });
  expect(suspended.headers.etag).not.toBe(created.headers.etag);
  const [entry] = await ws.api.list(`${ws.path}/audit-log`);
  expect(entry).toMatchObject({ action: 'endpoint.updated', details: { suspended: true } });
  expect((await api.patch(path, { name: 'Mine', status: 'active' })).body.suspended).toBe(true);

  for (const refused of [
    await api.patch(ws.path, { suspended: true }),
    await api.post('/v1/suspend'),
  ])
    expect([refused.status, refused.body.code]).toEqual([403, 'OPERATOR_REQUIRED']);
});

test('an import can bring a suspension, and neither it nor a PUT lifts one by omission', async () => {
  const { api } = hookjet;
  const secret = `whsec_${Buffer.alloc(24, 1).toString('base64')}`;
  const endpoint = { id: 'ep_1', url: (await startReceiver()).url, secret };
  const run = (more: object) =>
    succeeded(
      api.post('/v1/import', {
        workspaces: [{ id: 'moved', ...more, endpoints: [{ ...endpoint, ...more }] }],
      }),
    );
  await run({ suspended: true });
  await run({});
  expect((await api.put('/v1/workspaces/moved', { name: 'Moved' })).body.suspended).toBe(true);
  expect((await api.get('/v1/workspaces/moved/endpoints/ep_1')).body.suspended).toBe(true);
});
