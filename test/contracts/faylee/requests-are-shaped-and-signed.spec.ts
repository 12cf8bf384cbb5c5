import { createAccount, type Json, startReceiver, succeeded, until } from '../support';
import { addEndpoint, createCustomer, ISO_TIME, READY, signatureOf } from './customer';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const TYPES = ['recording.ready', 'comment.created', 'issue.created', 'recording_link.completed'];
const DAY = 86_400_000;

test.concurrent('the catalog has four events, each with its part of the data', async () => {
  const { admin, workspace } = await createAccount('faylee');
  const catalog = await admin.api.list(`${workspace.path}/event-types`);
  expect(catalog.map(({ name, example }) => [name, Object.keys(example)])).toEqual([
    ['recording.ready', ['recording']],
    ['comment.created', ['recording', 'comment']],
    ['issue.created', ['recording', 'issue']],
    ['recording_link.completed', ['recording']],
  ]);
  expect(Object.keys(catalog[1].example.comment)).toEqual(['id', 'body', 'author', 'at_ms']);
  expect(Object.keys(catalog[2].example.issue)).toEqual(['id', 'provider', 'key', 'url']);
  await expect(workspace.publish({ type: 'ping' })).rejects.toThrow(/422/);
});

test.concurrent('a delivery is a POST with this body and these headers', async () => {
  const fields = { name: 'Café "Nord"', external_id: 41 };
  const { workspace, receiver, endpoint } = await createCustomer(200, undefined, fields);
  const { id } = await workspace.publish({ ...READY, occurred_at: '2026-03-04T07:08:09+02:00' });
  const [request] = await receiver.waitFor();

  expect(id).toMatch(UUID);
  expect(request.method).toBe('POST');
  expect(request.text).toBe(
    JSON.stringify({
      id,
      version: '1',
      type: 'recording.ready',
      created_at: '2026-03-04T05:08:09.000Z',
      workspace: { id: 41, name: fields.name },
      data: READY.data,
    }),
  );
  expect(request.headers).toEqual({
    host: expect.any(String),
    connection: expect.any(String),
    accept: '*/*',
    'content-length': String(request.body.length),
    'content-type': 'application/json',
    'user-agent': 'Faylee-Webhooks/1.0',
    'faylee-webhook-id': id,
    'faylee-delivery-id': String((await endpoint.latest('succeeded')).id),
    'faylee-attempt': '1',
    'faylee-timestamp': expect.stringMatching(/^\d{10}$/),
    'faylee-signature': signatureOf(request, await endpoint.secret()),
  });
  expect(request.rawHeaders).toContain('Faylee-Signature');
  expect(Math.abs(request.at / 1000 - Number(request.headers['faylee-timestamp']))).toBeLessThan(
    60,
  );
});

test.concurrent('each endpoint gets what it subscribed to, under the same event id', async () => {
  const { receiver: choosy, ...account } = await createCustomer();
  const greedy = await startReceiver();
  const endpoint = await addEndpoint(account, { url: greedy.url, subscribed_events: TYPES });
  for (const type of TYPES.toReversed()) await account.workspace.publish({ type });

  const all = await greedy.waitFor(4);
  const [mine] = await choosy.waitFor();
  const theirs = all.find((request) => request.json().type === READY.type);
  expect(all.map((request) => request.json().type).sort()).toEqual(TYPES.toSorted());
  expect(choosy.requests).toHaveLength(1);
  expect(theirs.text).toBe(mine.text);
  expect(theirs.headers['faylee-delivery-id']).not.toBe(mine.headers['faylee-delivery-id']);
  expect(await endpoint.secret()).not.toBe(await account.endpoint.secret());
});

test.concurrent('a retry has the same bytes and ids, and is signed afresh', async () => {
  const { workspace, receiver, endpoint } = await createCustomer([500, 200], {
    retry: { delays: ['1500ms'] },
  });
  await workspace.publish(READY);
  await receiver.waitFor();
  await succeeded(workspace.api.put(workspace.path, { name: 'Renamed' }));
  const [first, second] = await receiver.waitFor(2);

  expect(second.text).toBe(first.text);
  expect(second.headers).toEqual({
    ...first.headers,
    'faylee-attempt': '2',
    'faylee-timestamp': expect.not.stringMatching(first.headers['faylee-timestamp']),
    'faylee-signature': signatureOf(second, await endpoint.secret()),
  });
});

test.concurrent('for 24 hours after a rotation both secrets sign, the new one first', async () => {
  const { workspace, receiver, endpoint } = await createCustomer();
  const old = await endpoint.secret();
  const before = Date.now();
  const { secret } = await endpoint.fromSettings('rotate-secret');
  const rotatedAt = Date.parse((await endpoint.show()).previous_secret_expires_at) - DAY;
  expect(rotatedAt).toBeGreaterThanOrEqual(before);
  expect(rotatedAt).toBeLessThanOrEqual(Date.now());
  expect(await endpoint.secret()).toBe(secret);

  await workspace.publish(READY);
  const [request] = await receiver.waitFor();
  expect(request.headers['faylee-signature']).toBe(
    `${signatureOf(request, secret)},${signatureOf(request, old)}`,
  );
});

test.concurrent('when the overlap ends, only the new secret signs', async () => {
  const { workspace, receiver, endpoint } = await createCustomer(200, { rotation_overlap: '1s' });
  const { secret } = await endpoint.fromSettings('rotate-secret');
  await until(async () => (await endpoint.show()).previous_secret_expires_at === null);
  await workspace.publish(READY);
  const [request] = await receiver.waitFor();
  expect(request.headers['faylee-signature']).toBe(signatureOf(request, secret));
});

test.concurrent('a ping goes to one endpoint, even one that is off', async () => {
  const { receiver, endpoint, ...account } = await createCustomer();
  await addEndpoint(account, { url: `${receiver.url}/other` });
  await endpoint.change({ active: false });
  await endpoint.fromSettings('test');

  const [request] = receiver.requests;
  expect(request.json()).toEqual({
    id: request.headers['faylee-webhook-id'],
    version: '1',
    type: 'ping',
    created_at: expect.stringMatching(ISO_TIME),
    workspace: expect.any(Object),
    data: { recording: expect.objectContaining({ source: 'member', app_metadata: {} }) },
  });
  expect(request.headers['faylee-signature']).toBe(signatureOf(request, await endpoint.secret()));
  expect(await endpoint.latest('succeeded')).toMatchObject({ event_type: 'ping' });
  expect(await account.workspace.deliveries()).toHaveLength(1);
  expect((await endpoint.show()).active).toBe(false);
});

test.concurrent('the log has the headers, the status and the start of the reply', async () => {
  const body = 'Thanks'.padEnd(50_000, '!');
  const { workspace, receiver, endpoint } = await createCustomer({ status: 202, body });
  await workspace.publish(READY);
  const [attempt] = (await endpoint.delivery('succeeded')).attempts;

  expect(attempt).toMatchObject({
    request_headers: { 'Faylee-Signature': receiver.requests[0].headers['faylee-signature'] },
    response_status: 202,
    response_excerpt: expect.stringMatching(/^Thanks!+/),
  });
  expect(attempt.response_excerpt.length).toBeLessThan(body.length);
});

test.concurrent(
  'a redelivery is a new delivery of the same body, with the current secrets',
  async () => {
    const { workspace, admin, receiver, endpoint } = await createCustomer([500, 200], {
      retry: { delays: ['1500ms'] },
    });
    const old = await endpoint.secret();
    const event = await workspace.publish(READY);
    const original = await endpoint.latest('succeeded');
    const { secret } = await endpoint.fromSettings('rotate-secret');
    const again: Json = await succeeded(
      admin.api.post(`${workspace.path}/deliveries/${original.id}/redeliver`),
    );
    const [first, , third] = await receiver.waitFor(3);

    expect(third.text).toBe(first.text);
    expect(again.id).not.toBe(String(original.id));
    expect(third.headers).toMatchObject({
      'faylee-webhook-id': event.id,
      'faylee-delivery-id': again.id,
      'faylee-attempt': '1',
      'faylee-timestamp': expect.not.stringMatching(first.headers['faylee-timestamp']),
      'faylee-signature': `${signatureOf(third, secret)},${signatureOf(third, old)}`,
    });
    expect((await endpoint.latest('succeeded')).id).toBe(Number(again.id));
  },
);

test.concurrent('latest_delivery follows the newest delivery through its states', async () => {
  const { workspace, receiver, endpoint } = await createCustomer('hang', {
    timeout: '2m',
    answer_timeout: null,
    concurrency: 1,
  });
  await workspace.publish(READY);
  const open = await endpoint.latest('delivering');
  expect(open).toEqual({
    id: Number(receiver.requests[0].headers['faylee-delivery-id']),
    event_type: READY.type,
    state: 'delivering',
    response_code: null,
    error_code: null,
    created_at: expect.stringMatching(ISO_TIME),
  });

  await workspace.publish(READY);
  const waiting = await endpoint.latest('pending');
  expect(waiting.id).not.toBe(open.id);
  receiver.replyWith(502);
  receiver.release();
  const failed = { ...waiting, state: 'failed', response_code: 502, error_code: 'http_502' };
  expect(await endpoint.latest('failed')).toEqual(failed);
});
