import { sharedHookjet, startReceiver, succeeded } from '../support';
import { tablesHolding } from '../support/dump';

const hookjet = sharedHookjet();
const { api } = hookjet;

test('its rows go at once, its keys stop, and a namesake starts empty', async () => {
  const receiver = await startReceiver();
  try {
    const ws = await api.createWorkspace();
    const admin = await ws.createMember({ admin: true });
    await ws.createEndpoint({ url: receiver.url });
    await succeeded(api.post(`${ws.path}/portal-links`, { user_id: admin.id }));
    const event = { id: 'the-same-id', recipients: [{ user_id: admin.id }] };
    await ws.publish(event);
    await ws.waitForDelivery({ state: 'succeeded' });
    const [{ uid }] = await hookjet.query('select uid from workspaces where id = $1', [ws.id]);
    expect((await tablesHolding(hookjet, uid)).length).toBeGreaterThan(8);

    expect((await api.delete(ws.path)).status).toBe(204);
    // These hold only numbers and times: they have NATS scrubbed, and other processes forget it.
    expect(await tablesHolding(hookjet, uid, admin.id)).toEqual([
      'deleted_workspaces',
      'revisions',
    ]);
    expect(await tablesHolding(hookjet, ws.id)).toEqual(['audit_entries']);
    const entries = await api.list('/v1/audit-log', { target_id: ws.id });
    expect(entries).toMatchObject([{ action: 'workspace.deleted', target: { name: null } }]);
    expect((await admin.api.get(`${ws.path}/endpoints`)).status).toBe(401);
    expect((await api.post('/v1/events', ws.event())).body.code).toBe('WORKSPACE_NOT_FOUND');

    const namesake = await api.createWorkspace({ id: ws.id });
    expect(await api.list(`${ws.path}/endpoints`)).toEqual([]);
    expect(await namesake.deliveries()).toEqual([]);
    expect((await namesake.publish(event)).duplicate).toBe(false);
  } finally {
    await receiver.close();
  }
});

test('a producer key that was bound to it cannot publish to a namesake', async () => {
  const [ws, other] = await Promise.all([api.createWorkspace(), api.createWorkspace()]);
  const [only, both, any] = await Promise.all(
    [[ws.id], [ws.id, other.id], null].map((workspaces) => api.createProducerKey({ workspaces })),
  );
  const publish = async ({ token }: { token: string }, to = ws) =>
    (await api.as(token).post('/v1/events', to.event())).status;
  expect(await publish(only)).toBe(202);

  await succeeded(api.delete(ws.path));
  await api.createWorkspace({ id: ws.id });
  expect(
    await Promise.all([
      publish(only),
      publish(only, other),
      publish(both),
      publish(both, other),
      publish(any),
    ]),
  ).toEqual([404, 404, 404, 202, 202]);
});
