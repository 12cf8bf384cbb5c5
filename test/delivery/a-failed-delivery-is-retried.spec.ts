import { sharedHookjet, startReceiver, succeeded, until } from '../support';

const { api } = sharedHookjet();
const HOUR = 3_600_000;

async function publishTo(reply, delays) {
  const receiver = await startReceiver({ reply });
  const workspace = await api.createWorkspace({ profile: { retry: { delays, jitter: 0 } } });
  const endpoint = await workspace.createEndpoint({ url: receiver.url });
  await workspace.publish();
  return { receiver, workspace, endpoint };
}

const asking = (status, retryAfter) => ({ status, headers: { 'Retry-After': retryAfter } });

test.concurrent('always 500 with three attempts allowed ends dead after three', async () => {
  const { receiver, workspace } = await publishTo(500, ['100ms', '100ms']);
  const { attempts, body } = await workspace.waitForDelivery({ state: 'dead' });
  expect(attempts).toMatchObject([1, 2, 3].map((number) => ({ number, error_code: 'http_500' })));
  expect(receiver.requests.map(({ text }) => text)).toEqual([body, body, body]);
});

test.concurrent('429 with Retry-After in seconds is not retried earlier', async () => {
  const { receiver } = await publishTo([asking(429, '2'), 200], ['10ms']);
  const [first, second] = await receiver.waitFor(2);
  expect(second.at - first.at).toBeGreaterThanOrEqual(2000);
});

test.concurrent('503 with Retry-After as a date is not retried earlier', async () => {
  let date;
  const reply = () =>
    date ? 200 : asking(503, (date = new Date(Date.now() + 3000).toUTCString()));
  const { receiver } = await publishTo(reply, ['10ms']);
  const [, second] = await receiver.waitFor(2);
  expect(second.at).toBeGreaterThanOrEqual(Date.parse(date));
});

test.concurrent.each([
  [429, 'soon', 5],
  [503, '-1', 5],
  [503, 'Wed, 21 Oct 2015 07:28:00 GMT', 5],
  [500, '60', 5],
  [429, '9'.repeat(30), 24],
  [503, 'Fri, 31 Dec 9999 23:59:59 GMT', 24],
])('%i with Retry-After %s, on a schedule of 5 hours, waits %i', async (status, value, hours) => {
  const { workspace } = await publishTo(asking(status, value), ['5h']);
  const { next_attempt_at: due, attempts } = await workspace.waitForDelivery({ state: 'failed' });
  expect((Date.parse(due) - Date.parse(attempts[0].started_at)) / HOUR).toBeCloseTo(hours, 1);
});

test.concurrent('a retry goes to the URL that the endpoint has by then', async () => {
  const { receiver, workspace, endpoint } = await publishTo('hang', ['1s']);
  const moved = await startReceiver();
  const [first] = await receiver.waitFor();
  await succeeded(api.patch(`${workspace.path}/endpoints/${endpoint.id}`, { url: moved.url }));
  receiver.release(500);
  const [second] = await moved.waitFor();
  expect([second.text, second.headers['webhook-id']]).toEqual([
    first.text,
    first.headers['webhook-id'],
  ]);
  expect(receiver.requests).toHaveLength(1);
});

test.concurrent('410 is not retried, and disables the endpoint', async () => {
  const { receiver, workspace, endpoint } = await publishTo(410, ['10ms']);
  await workspace.waitForDelivery({ state: 'dead' });
  await until(async () => (await workspace.endpoint(endpoint.id)).disabled_reason === 'gone');
  expect(receiver.requests).toHaveLength(1);
});
