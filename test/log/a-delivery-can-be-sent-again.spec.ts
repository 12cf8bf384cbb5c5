import { Webhook } from 'standardwebhooks';
import {
  busiestSecond,
  closeLater,
  eventually,
  type ReplyScript,
  sharedHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;

async function setUp(reply: ReplyScript, profile: object = {}) {
  const ws = await api.createWorkspace({ profile: { retry: { delays: [] }, ...profile } });
  const receiver = await startReceiver({ reply });
  closeLater(() => receiver.close());
  const endpoint = await ws.createEndpoint({ url: receiver.url });
  const path = `${ws.path}/endpoints/${endpoint.id}`;
  const turn = (status: string) => succeeded(api.patch(path, { status }));
  const recover = async (since: string) => {
    const { status, body } = await api.post(`${path}/recover`, { since });
    expect(status).toBe(202);
    return until(async () => {
      const recovery = await succeeded(api.get(`${path}/recoveries/${body.id}`));
      return recovery.state === 'completed' && recovery;
    });
  };
  return { ws, receiver, endpoint, path, turn, recover };
}

test.concurrent('a redelivery is a new delivery of the same bytes, from attempt 1', async () => {
  const { ws, receiver, turn } = await setUp(200, { ids: { integer_deliveries: true } });
  const event = await ws.publish({ data: { a: 1 } });
  const first = await ws.waitForDelivery({ state: 'succeeded' });

  const { status, body } = await api.post(`${ws.path}/deliveries/${first.id}/redeliver`);
  expect(status).toBe(202);
  expect(body).toMatchObject({ id: expect.stringMatching(/^\d+$/), redelivery: true });
  await eventually(async () =>
    expect(await ws.delivery(body.id)).toMatchObject({
      state: 'succeeded',
      body: first.body,
      attempts: [{ number: 1 }],
    }),
  );
  expect(await ws.deliveries({ event_id: event.id })).toMatchObject([
    { id: body.id },
    { id: first.id },
  ]);
  expect(receiver.requests.map((each) => each.text)).toEqual([first.body, first.body]);

  await turn('disabled');
  const refused = await api.post(`${ws.path}/deliveries/${first.id}/redeliver`);
  expect([refused.status, refused.body.code]).toEqual([409, 'ENDPOINT_DISABLED']);
});

test.concurrent(
  'a retry is numbered after an attempt that the log has yet to hear of',
  async () => {
    const { ws, receiver } = await setUp([500, 200]);
    const event = await ws.publish();
    const { id } = await ws.waitForDelivery({ state: 'dead' });
    // As the row stands from the receiver's answer until its fact is stored.
    await hookjet.query('update log_deliveries set attempt_count = 0 where event_id = $1', [
      event.id,
    ]);

    await succeeded(api.post(`${ws.path}/deliveries/${id}/retry`));
    const { attempts } = await ws.waitForDelivery({ state: 'succeeded' });
    expect(attempts.map(({ number }) => number)).toEqual([1, 2]);
    expect(receiver.requests).toHaveLength(2);
  },
);

test.concurrent('each retry is a real attempt, until one succeeds', async () => {
  const { ws, receiver } = await setUp(500, { manual_retry: { scope: 'replay' } });
  await ws.publish();
  const { id } = await ws.waitForDelivery({ state: 'dead' });
  const path = `${ws.path}/deliveries/${id}/retry`;
  const reader = await ws.createMember({ admin: true, scopes: ['read'] });
  expect((await reader.api.post(path)).status).toBe(403);

  await Promise.all([1, 2, 3].map(() => succeeded(api.post(path))));
  await eventually(async () => {
    const { state, attempts } = await ws.delivery(id);
    expect([state, attempts.map((each) => each.number).sort()]).toEqual(['dead', [1, 2, 3, 4]]);
  });

  receiver.replyWith(200);
  expect((await api.post(path)).status).toBe(202);
  expect(await ws.waitForDelivery({ state: 'succeeded' })).toMatchObject({ id, attempt_count: 5 });
  const again = await api.post(path);
  expect([again.status, again.body.code]).toEqual([409, 'DELIVERY_NOT_REPLAYABLE']);
  expect(receiver.requests).toHaveLength(5);
});

test.concurrent('retries that wait for an open attempt keep their numbers', async () => {
  const { ws, receiver } = await setUp([500, 'hang', 500]);
  await ws.publish();
  const { id } = await ws.waitForDelivery({ state: 'dead' });
  const retry = async () =>
    (await succeeded(api.post(`${ws.path}/deliveries/${id}/retry`))).attempt_number;
  const asked = [await retry(), await retry(), await retry()];
  // The log shows an open attempt after a second, by when the other two wait behind it.
  await ws.waitForDelivery({}, (each) => each.attempt_count >= 2);

  receiver.release(500);
  const { attempts } = await until(async () => {
    const delivery = await ws.delivery(id);
    return delivery.attempts.length === 4 && delivery;
  });
  expect(attempts.map(({ number }) => number)).toEqual([1, ...asked]);
});

test.concurrent(
  'a delivery stays succeeded when a profile lets it be retried and that fails',
  async () => {
    const { ws } = await setUp([200, 500], { manual_retry: { after_success: true } });
    await ws.publish();
    const { id } = await ws.waitForDelivery({ state: 'succeeded' });
    await succeeded(api.post(`${ws.path}/deliveries/${id}/retry`));
    const retried = await ws.waitForDelivery({}, (each) => each.attempt_count === 2);
    expect(retried).toMatchObject({ state: 'succeeded', response_status: 500 });
  },
);

test.concurrent('a test goes to an endpoint that is off, is signed, and is logged', async () => {
  const { ws, receiver, endpoint, path, turn } = await setUp({ status: 503, body: 'busy' });
  await turn('disabled');
  const { status, body } = await api.post(`${path}/test`);
  expect(status).toBe(200);
  expect(body).toMatchObject({
    succeeded: false,
    response_status: 503,
    response_excerpt: 'busy',
    error_code: 'http_503',
  });
  const [{ text, headers }] = receiver.requests;
  expect(new Webhook(endpoint.secret).verify(text, headers)).toMatchObject({
    id: body.event_id,
    type: 'webhook.test',
  });
  await eventually(async () =>
    expect(await ws.delivery(body.delivery_id)).toMatchObject({
      state: 'dead',
      test: true,
      body: text,
      attempt_count: 1,
    }),
  );
});

test.concurrent('recovery sends what never got through, oldest first, and only once', async () => {
  const { ws, receiver, path, turn, recover } = await setUp(500, { concurrency: 1 });
  const settled = (count: number) =>
    until(
      async () => (await ws.deliveries({ state: 'succeeded,dead,cancelled' })).length === count,
    );
  await ws.publish();
  await settled(1);
  const since = new Date().toISOString();
  const [mended, ...dead] = await ws.publishMany(4);
  await succeeded(api.post(`${path}/test`));
  await settled(6);
  receiver.replyWith(200);
  await ws.publish();
  const [{ id }] = await ws.deliveries({ event_id: mended });
  await succeeded(api.post(`${ws.path}/deliveries/${id}/redeliver`));
  await settled(8);
  await turn('disabled');
  const cancelled = await ws.publishMany(5);
  await settled(13);
  expect((await api.post(`${path}/recover`, { since })).status).toBe(409);
  await turn('active');
  const before = receiver.requests.length;

  const both = await Promise.all([recover(since), recover(since)]);
  expect(both.sort((a, b) => b.total - a.total)).toMatchObject([
    { total: 8, queued: 8, succeeded: 8, failed: 0 },
    { total: 0, queued: 0 },
  ]);
  expect(await recover(since)).toMatchObject({ total: 0 });
  const sent = receiver.requests.slice(before).map((each) => each.json().id);
  expect(sent).toEqual([...dead, ...cancelled]);
  expect(await api.list(`${path}/recoveries`, { limit: '2' })).toHaveLength(3);

  const future = await api.post(`${path}/recover`, { since: '2999-01-01T00:00:00Z' });
  expect([future.status, future.body.errors[0].location]).toEqual([422, 'since']);
});

test.concurrent('a recovery that reaches back past retention says so', async () => {
  const { ws, endpoint, path, recover } = await setUp(200, { log_retention: '2h' });
  const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();
  const earliest = hoursAgo(2);
  const past = await recover(hoursAgo(3));
  expect(past.warning).toMatch(new RegExp(`retention.*${past.retention_cutoff}`));
  expect(past.retention_cutoff >= earliest && past.retention_cutoff <= hoursAgo(2)).toBe(true);
  expect(await api.list(`${path}/recoveries`)).toEqual([past]);
  expect(await recover(hoursAgo(1))).toMatchObject({ retention_cutoff: null, warning: null });

  const command = ['endpoints', 'recover', ws.id, endpoint.id, '--since', '3h'];
  expect((await sharedHookjet().run(command)).stdout).toContain("past the log's retention");
});

test.concurrent('recovery keeps to the rate limit, and reports its progress', async () => {
  const { ws, receiver, path, turn } = await setUp(200);
  await turn('disabled');
  const since = new Date().toISOString();
  await ws.publishMany(12);
  await until(async () => (await ws.deliveries({ state: 'cancelled' })).length === 12);
  await succeeded(api.patch(path, { status: 'active', rate_limit: 4 }));
  receiver.replyWith(() => (receiver.requests.length < 12 ? 200 : 'hang'));

  const { id } = await succeeded(api.post(`${path}/recover`, { since }));
  const reaches = (progress: object) =>
    eventually(async () =>
      expect(await succeeded(api.get(`${path}/recoveries/${id}`))).toMatchObject(progress),
    );
  await reaches({ state: 'running', total: 12, queued: 12, succeeded: 11, failed: 0 });
  await receiver.waitFor(12);
  receiver.release(500);
  await reaches({ state: 'completed', succeeded: 11, failed: 1 });
  expect(busiestSecond(receiver.requests)).toBeLessThanOrEqual(4);
});
