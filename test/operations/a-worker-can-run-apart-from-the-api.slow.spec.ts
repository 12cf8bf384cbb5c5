import { closeLater, eventually, startReceiver, startStack, succeeded, until } from '../support';
import { startMailServer } from '../support/mail-server';

test('the API leaves the log, notices and recoveries to a worker in another process', async () => {
  const stack = await startStack({ HOOKJET_PARTITIONS: '2' });
  const [app] = await Promise.all([
    stack.startApp('api', {}, { args: ['--no-worker'] }),
    stack.startApp('fanout'),
    stack.startApp('delivery'),
  ]);
  const { api } = app;
  const [mail, customer, provider] = await Promise.all([
    startMailServer(),
    startReceiver(),
    startReceiver(),
  ]);
  closeLater(() => Promise.all([customer.close(), provider.close()]));
  const ops = await api.createWorkspace({ id: 'ops' });
  await ops.createEndpoint({ url: provider.url });
  const ws = await api.createWorkspace();
  await ws.createUser({ admin: true, email: 'ann@example.test' });
  const endpoint = await ws.createEndpoint({ url: customer.url });
  const path = `${ws.path}/endpoints/${endpoint.id}`;
  const since = new Date().toISOString();

  // With no worker, webhooks go out and the API tells that the log is behind.
  await ws.publish({ id: 'first' });
  await customer.waitFor(1);
  await until(async () => (await app.metric('hookjet_projection_lag_messages')) >= 2);
  expect(await ws.deliveries()).toEqual([]);

  // Only the worker is told where notices go.
  await stack.startApp('worker', {
    HOOKJET_SMTP_URL: mail.url,
    HOOKJET_MAIL_FROM: 'hooks@example.test',
    HOOKJET_OPERATIONS_WORKSPACE: 'ops',
  });
  const first = await ws.waitForDelivery({ event_id: 'first', state: 'succeeded' });
  const again = await succeeded(api.post(`${ws.path}/deliveries/${first.id}/redeliver`));
  expect(await ws.delivery(again.id)).toMatchObject({ redelivery: true });
  await customer.waitFor(2);

  customer.replyWith(410);
  await ws.publish({ id: 'missed' });
  await provider.waitFor(1, { where: (request) => request.json().type === 'endpoint.disabled' });
  await until(() => mail.mails.length === 1);

  customer.replyWith(200);
  await succeeded(api.patch(path, { status: 'active' }));
  expect(await succeeded(api.post(`${path}/recover`, { since }))).toMatchObject({ total: 1 });
  await ws.waitForDelivery({ event_id: 'missed', state: 'succeeded' });

  const creator = await ws.createMember({ admin: true });
  await succeeded(
    api
      .as(creator.token)
      .post(`${ws.path}/endpoints`, { url: `${customer.url}/own`, scope: 'workspace' }),
  );
  await succeeded(api.delete(`${ws.path}/users/${creator.id}`));
  await provider.waitFor(1, {
    where: (request) => request.json().type === 'endpoint.creator_left',
  });
  await until(() => mail.mails.length === 2);

  await eventually(async () =>
    expect((await succeeded(api.get('/v1/status'))).log).toMatchObject({
      lag_messages: 0,
      notices_waiting: 0,
    }),
  );
  expect(await app.metric('hookjet_partitions_held')).toBe(0);
});
