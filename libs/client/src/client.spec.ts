import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { HookjetClient, HookjetError } from './index';

const event = { workspace: 'acme', type: 'a.b', data: { n: 1 } };
const away = { code: 'BROKER_UNAVAILABLE', detail: 'The broker cannot be reached' };
let server;

/** Each step answers one request. */
async function clientOf(steps, options = {}) {
  const requests = [];
  server = createServer(async (request, response) => {
    const body = await json(request);
    const step = steps[Math.min(requests.length, steps.length - 1)];
    requests.push({ path: request.url, key: request.headers.authorization, body, at: Date.now() });
    step(response, body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/hooks`;
  return { client: new HookjetClient({ url, key: 'k', ...options }), requests };
}

const answer = (status, body, headers) => (response) =>
  response.writeHead(status, headers).end(JSON.stringify(body));
const accept = (response, { id }) => answer(202, { id, duplicate: false })(response);

afterEach(() => server.close().closeAllConnections());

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
