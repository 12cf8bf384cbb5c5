import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { HookjetClient, HookjetError } from './index';

const event = { workspace: 'acme', type: 'a.b', data: { n: 1 } };
const away = { code: 'BROKER_UNAVAILABLE', detail: 'The broker cannot be reached' };
let server;

/** Each step answers one request. */
async function clientOf(steps, options = {}) {
  const requests = [];
  server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || 'null');
    const step = steps[Math.min(requests.length, steps.length - 1)];
    const { url: path, headers } = request;
    requests.push({ path, headers, key: headers.authorization, body, at: Date.now() });
    step(response, body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/hooks`;
  return { client: new HookjetClient({ url, key: 'k', ...options }), requests };
}

const answer = (status, body, headers) => (response) =>
  response.writeHead(status, headers).end(JSON.stringify(body));
const accept = (response, { id }) => answer(202, { id, duplicate: false })(response);

afterEach(() => server?.close().closeAllConnections());

it('tries again under the same id after a reset and a proxy error', async () => {
  const { client, requests } = await clientOf([
    (response) => response.destroy(),
    (response) => response.writeHead(502).end('<h1>Bad gateway</h1>'),
    accept,
  ]);
  const { id } = await client.publish(event);
  expect(id).toMatch(/^[0-9a-f-]{36}$/);
  expect(requests).toMatchObject(
    Array(3).fill({ path: '/hooks/v1/events', key: 'Bearer k', body: { ...event, id } }),
  );
});

it('waits as long as Retry-After says', async () => {
  const { client, requests } = await clientOf([answer(503, away, { 'retry-after': '1' }), accept]);
  await client.publish(event);
  expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(995);
});

it('does not repeat what was refused for good', async () => {
  const errors = [{ location: 'type', message: 'is required' }];
  const { client, requests } = await clientOf([
    answer(422, { code: 'VALIDATION_ERROR', detail: 'No', errors }),
  ]);
  await expect(client.publish(event)).rejects.toMatchObject({
    code: 'VALIDATION_ERROR',
    status: 422,
    errors,
  });
  expect(requests).toHaveLength(1);
});

it('gives up when the wait would outlast retryFor, and tells the id to try again under', async () => {
  const { client } = await clientOf([answer(503, away, { 'retry-after': '600' })], {
    newId: () => 'mine',
  });
  const error = await client.publish(event).catch((caught) => caught);
  expect(error).toBeInstanceOf(HookjetError);
  expect(error).toMatchObject({ code: 'BROKER_UNAVAILABLE', ids: ['mine'] });
});

it('ends a try that gets no answer', async () => {
  const { client } = await clientOf([() => undefined], { timeout: 50, retryFor: 0 });
  await expect(client.publishBatch([event])).rejects.toMatchObject({ code: 'NO_ANSWER' });
});

it('sends again only those events of a batch that met an outage', async () => {
  const invalid = { code: 'VALIDATION_ERROR', detail: 'No' };
  const { client, requests } = await clientOf([
    answer(202, { results: [{ id: 'a', duplicate: false }, { error: away }, { error: invalid }] }),
    answer(202, { results: [{ id: 'b', duplicate: true }] }),
  ]);
  expect(await client.publishBatch(['a', 'b', 'c'].map((id) => ({ ...event, id })))).toEqual([
    { id: 'a', duplicate: false },
    { id: 'b', duplicate: true },
    { id: 'c', error: invalid },
  ]);
  expect(requests[1].body.events).toEqual([{ ...event, id: 'b' }]);
});

it("does not take another server's 200 for a receipt", async () => {
  const { client } = await clientOf([answer(200, { ok: true })]);
  await expect(client.publish(event)).rejects.toMatchObject({ code: 'UNEXPECTED_ANSWER' });
});

it('ignores spaces around a key, and names a bad option without showing the key', async () => {
  const { client, requests } = await clientOf([accept], { key: ' k\n' });
  await client.publish(event);
  expect(requests[0].key).toBe('Bearer k');

  const making = (options) => () =>
    new HookjetClient({ url: 'http://127.0.0.1:1', key: 'k', ...options });
  expect(making({ key: undefined })).toThrow('key: is required');
  expect(making({ key: 'se\ncret' })).toThrow(/^key: must be printable ASCII with no spaces$/);
  expect(making({ url: 'localhost:8470' })).toThrow('url: must be like');
  expect(making({ timeout: NaN })).toThrow('timeout: must be a number');
  expect(making({ retries: 3 })).toThrow('retries: is not a known option');
});

describe('concurrent calls', () => {
  const acceptAll = (response, body) =>
    body.events
      ? answer(202, { results: body.events.map(({ id }) => ({ id, duplicate: false })) })(response)
      : accept(response, body);
  const publishAll = (client, ids) =>
    Promise.all(ids.map((id) => client.publish({ ...event, id }).catch((caught) => caught)));
  const idsIn = (requests) =>
    requests.map(({ body }) => body.events?.map(({ id }) => id) ?? body.id);

  it('share a request, unless gathering is off', async () => {
    const { client, requests } = await clientOf([acceptAll]);
    expect(await publishAll(client, ['a', 'b'])).toMatchObject([{ id: 'a' }, { id: 'b' }]);
    expect(idsIn(requests)).toEqual([['a', 'b']]);
    server.close();

    const apart = await clientOf([acceptAll], { gather: false });
    await publishAll(apart.client, ['a', 'b']);
    expect(idsIn(apart.requests).sort()).toEqual(['a', 'b']);
  });

  it('are not held up for good by a batch that hangs, nor sent twice', async () => {
    const { client, requests } = await clientOf([() => undefined, acceptAll], { retryFor: 0 });
    const hanging = publishAll(client, ['a', 'b']);
    await once(server, 'request');
    const later = [client.publish({ ...event, id: 'c' })];
    await new Promise(setImmediate);
    later.push(client.publish({ ...event, id: 'd' }));
    await Promise.all(later);
    expect(idsIn(requests).flat()).toEqual(['a', 'b', 'c', 'd']);

    server.closeAllConnections();
    expect(await hanging).toMatchObject([
      { code: 'NO_ANSWER', ids: ['a'] },
      { code: 'NO_ANSWER', ids: ['b'] },
    ]);
  });

  it('are each tried again under their ids when their batch is lost', async () => {
    const { client, requests } = await clientOf([(response) => response.destroy(), acceptAll]);
    expect(await publishAll(client, ['a', 'b'])).toMatchObject([{ id: 'a' }, { id: 'b' }]);
    expect(idsIn(requests.slice(1)).sort()).toEqual(['a', 'b']);
  });

  it('get through a proxy that has no route for batches', async () => {
    const { client, requests } = await clientOf([
      (response, body) => (body.events ? response.writeHead(404).end() : accept(response, body)),
    ]);
    expect(await publishAll(client, ['a', 'b'])).toMatchObject([{ id: 'a' }, { id: 'b' }]);
    await publishAll(client, ['c', 'd']);
    expect(requests.filter(({ body }) => body.events)).toHaveLength(1);
  });
});

describe('a call to any route', () => {
  const create = 'POST /v1/producer-keys';
  const body = { name: 'billing' };

  it('repeats a change under one key, and gives the next change another', async () => {
    const { client, requests } = await clientOf([
      (response) => response.destroy(),
      answer(409, { code: 'IDEMPOTENCY_KEY_IN_USE', detail: 'Still running' }),
      answer(201, { id: 'a' }),
    ]);
    expect(await client.request(create, { body })).toEqual({ id: 'a' });
    await client.request(create, { body });
    const keys = requests.map(({ headers }) => headers['idempotency-key']);
    expect(keys).toEqual([keys[0], keys[0], keys[0], expect.not.stringContaining(keys[0])]);
  });

  it('repeats a change that has no key after a 429, and after nothing else', async () => {
    const { client, requests } = await clientOf([answer(429, {}), answer(503, away)]);
    await expect(client.request(create, { body, idempotencyKey: false })).rejects.toMatchObject({
      code: away.code,
    });
    expect(requests.map(({ headers }) => headers['idempotency-key'])).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('tells the key to try again under, and how long to wait', async () => {
    const { client, requests } = await clientOf([answer(503, away, { 'retry-after': '600' })]);
    const error = await client.request(create, { body }).catch((caught) => caught);
    const idempotencyKey = requests[0].headers['idempotency-key'];
    expect(error).toMatchObject({ idempotencyKey, retryAfter: 600_000, problem: away });
  });

  it.each([
    ['an answer', () => undefined],
    ['its next try', answer(503, away, { 'retry-after': '50' })],
  ])('can be aborted while it waits for %s', async (_, step) => {
    const { client } = await clientOf([step]);
    const signal = AbortSignal.timeout(100);
    const error = await client.request('GET /v1/status', { signal }).catch((caught) => caught);
    expect(error).toBe(signal.reason);
  });

  it('keeps each value in its place in the URL, or sends nothing', async () => {
    const { client, requests } = await clientOf([answer(200, {})]);
    const users = 'GET /v1/workspaces/{ws}/users';
    const query = { cursor: 'a&b', limit: undefined };
    await client.request(users, { path: { ws: '007/../%2e?#' }, query });
    for (const ws of ['', '.', '..']) {
      await expect(client.request(users, { path: { ws } })).rejects.toThrow('is not an id');
    }
    await expect(client.request(users)).rejects.toThrow('path.ws: is required');
    await expect(client.request('GET //127.0.0.1:1/')).rejects.toThrow('is not a route');
    await expect(client.request(create, { ifmatch: '"1"' })).rejects.toThrow('ifmatch: is not');
    expect(requests.map(({ path }) => path)).toEqual([
      '/hooks/v1/workspaces/007%2F..%2F%252e%3F%23/users?cursor=a%26b',
    ]);
  });

  it('fetches a page only when it is needed, past empty ones and outages', async () => {
    const { client, requests } = await clientOf([
      answer(200, { data: [], next_cursor: 'b' }),
      answer(503, away),
      answer(200, { data: [1, 2], next_cursor: 'c' }),
    ]);
    for await (const item of client.list('GET /v1/workspaces')) if (item === 2) break;
    expect(requests.map(({ path }) => path.split('?')[1])).toEqual([
      'limit=250',
      'limit=250&cursor=b',
      'limit=250&cursor=b',
    ]);
  });
});
