import { ProfileBook } from '@hookjet/profiles';
import { eventIds, startSecureReceiver, succeeded, until } from '../support';
import { createWebhook, signatureOf } from './webhook';

const DAY = 86_400_000;

test.concurrent('each event of the catalog arrives in one envelope, signed', async () => {
  const { api, path, workspace, webhook, receiver, publish } = await createWebhook();
  const catalog = await workspace.api.list(`${workspace.path}/event-types`);
  const project = ['id', 'name'];
  const members = (data: object) =>
    Object.entries(data).map(([name, value]) =>
      value === Object(value) ? Object.keys(value) : name,
    );
  expect(Object.fromEntries(catalog.map(({ name, example }) => [name, members(example)]))).toEqual({
    'file.done': [project, ['name', 'hash', 'outputs', 'completedAt']],
    'file.failed': [project, ['name', 'failureReason', 'failedAt']],
    'project.stopped': [project, 'reason'],
    'project.error': [project, 'reason', 'message'],
  });
  await succeeded(api.patch(path, { events: catalog.map(({ name }) => name) }));

  for (const [index, { name: type, example }] of catalog.entries()) {
    const data = { ...example, addedLater: 'größer' };
    const before = Math.floor(Date.now() / 1000);
    const id = await publish({ type, data, occurred_at: '2026-09-28T12:00:04+02:00' });
    expect(id).toMatch(/^evt_[0-9a-hjkmnp-tv-z]{26}$/);
    const request = (await receiver.waitFor(index + 1))[index];
    expect([request.method, request.text]).toEqual([
      'POST',
      JSON.stringify({ id, type, timestamp: '2026-09-28T10:00:04.000Z', data }),
    ]);
    expect(request.headers).toMatchObject({
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-signature': signatureOf(request, webhook.secret),
    });
    expect(Number(request.headers['webhook-timestamp'])).toBeGreaterThanOrEqual(before);
    expect(Number(request.headers['webhook-timestamp'])).toBeLessThanOrEqual(request.at / 1000);
  }
});

test.concurrent('a webhook gets the events that come after it, for every project', async () => {
  const { api, publish } = await createWebhook();
  const receiver = await startSecureReceiver();
  await publish();
  await succeeded(api.post('/webhooks', { url: receiver.url, events: ['file.done'] }));
  const later = [
    await publish({ data: { project: { id: 'a' } } }),
    await publish({ data: { project: { id: 'b' } } }),
  ];
  expect(eventIds(await receiver.waitFor(2))).toEqual(later);
});

test.concurrent('for 24 hours after a rotation both secrets sign, the new one first', async () => {
  const { api, path, webhook, receiver, publish } = await createWebhook();
  const before = Date.now();
  const { status, body } = await api.post(`${path}/rotate-secret`);
  const { secret, previousSecretExpiresAt } = body.data;
  expect([status, secret]).toEqual([200, expect.stringMatching(/^whsec_[A-Za-z0-9+/]{32}$/)]);
  expect(secret).not.toBe(webhook.secret);
  expect(Date.parse(previousSecretExpiresAt)).toBeGreaterThanOrEqual(before + DAY);
  expect(Date.parse(previousSecretExpiresAt)).toBeLessThanOrEqual(Date.now() + DAY);
  expect((await api.get(path)).text).not.toContain('whsec_');

  await publish();
  await succeeded(api.post(`${path}/test`));
  for (const request of await receiver.waitFor(2)) {
    expect(request.headers['webhook-signature']).toBe(
      `${signatureOf(request, secret)} ${signatureOf(request, webhook.secret)}`,
    );
  }
});

test.concurrent('once the overlap is over, the new secret signs alone', async () => {
  const { api, path, receiver, publish } = await createWebhook(204, { rotation_overlap: '1s' });
  const { data } = await succeeded(api.post(`${path}/rotate-secret`));
  await until(() => Date.now() > Date.parse(data.previousSecretExpiresAt));
  await publish();
  const [request] = await receiver.waitFor(1);
  expect(request.headers['webhook-signature']).toBe(signatureOf(request, data.secret));
});

test.concurrent('a test is sent now, and answers what the server said', async () => {
  const { api, path, webhook, receiver } = await createWebhook([204, 401, 'reset']);
  const { status, body } = await api.post(`${path}/test`);
  expect([status, body.data]).toMatchObject([200, { delivered: true, status: 204, error: null }]);
  const [request] = receiver.requests;
  expect(request.json()).toEqual({
    id: body.data.eventId,
    type: 'webhook.test',
    timestamp: expect.any(String),
    data: { webhook: { id: webhook.id, url: webhook.url } },
  });
  expect(request.headers['webhook-signature']).toBe(signatureOf(request, webhook.secret));

  const send = async () => (await succeeded(api.post(`${path}/test`))).data;
  expect(await send()).toMatchObject({ delivered: false, status: 401, error: 'HTTP 401' });
  expect(await send()).toMatchObject({ delivered: false, status: null, error: expect.any(String) });
});

test.concurrent('deliveries are listed newest first, by page and by status', async () => {
  const { api, path, publish, deliveries, deliveryWith } = await createWebhook(
    ({ text }) => (text.includes('refuse') ? 500 : 204),
    { retry: { delays: ['1h'] } },
  );
  const ids = [await publish(), await publish(), await publish({ data: { refuse: true } })];
  expect(await deliveryWith({ lastStatus: 500 })).toEqual({
    eventId: ids[2],
    type: 'file.done',
    status: 'pending',
    attempts: 1,
    lastStatus: 500,
    lastError: 'HTTP 500',
    nextAttemptAt: expect.any(String),
    createdAt: expect.any(String),
  });
  const listed = async (query: string) => (await deliveries(query)).map(({ eventId }) => eventId);
  expect(await listed('?perPage=2')).toEqual([ids[2], ids[1]]);
  expect((await api.get(`${path}/deliveries?perPage=2&page=2`)).body).toMatchObject({
    data: [{ eventId: ids[0], status: 'delivered', lastStatus: 204, lastError: null }],
    meta: { page: 2, perPage: 2, total: 3, totalPages: 2 },
  });
  expect(await listed('?page=9')).toEqual([]);
  expect(await listed('?status=pending')).toEqual([ids[2]]);
  expect(await listed('?status=delivered')).toEqual([ids[1], ids[0]]);
  expect(await listed('?status=failed')).toEqual([]);
  for (const [field, value] of [
    ['page', '0'],
    ['perPage', 'many'],
    ['status', 'dead'],
  ]) {
    const { status, body } = await api.get(`${path}/deliveries?${field}=${value}`);
    expect([status, body.error.details[0].field]).toEqual([422, field]);
  }
});

test.concurrent('deliveries are listed for 7 days', async () => {
  expect(new ProfileBook().get('syncwords').logRetention).toBe(7 * DAY);
  const { workspace, publish, deliveries, deliveryWith } = await createWebhook(204, {});
  await publish();
  await deliveryWith({ status: 'delivered' });
  const { profile } = await succeeded(workspace.api.get(workspace.path));
  const shortened = { extends: 'syncwords', log_retention: '1s' };
  await succeeded(workspace.api.put(`/v1/profiles/${profile}?force=true`, shortened));
  await until(async () => (await deliveries()).length === 0);
});
