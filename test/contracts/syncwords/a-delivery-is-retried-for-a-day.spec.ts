import { afterFailure, decideNextStep, shouldDisable } from '@hookjet/policy';
import { ProfileBook } from '@hookjet/profiles';
import { eventIds, type Reply, startGate, startSecureReceiver, succeeded, until } from '../support';
import { createWebhook, signatureOf } from './webhook';

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const profile = new ProfileBook().get('syncwords');

/** The waits of a run that starts at `start` and fails whenever it is due. */
function waitsFrom(start: number, attempt: number, status = 500): number[] {
  const outcome = { errorCode: `http_${status}`, status, retryAfter: '7' } as const;
  const waits: number[] = [];
  for (let now = start, progress = { attempt, step: 0, runStartedAt: start }; ;) {
    const next = decideNextStep({ progress, outcome, profile, now, random: Math.random });
    if (next.kind !== 'retry') return waits;
    waits.push(next.progress.dueAt - now);
    [progress, now] = [next.progress, next.progress.dueAt];
  }
}

describe('at full length', () => {
  const schedule = [30 * SECOND, 2 * MINUTE, 10 * MINUTE, 30 * MINUTE, ...Array(23).fill(HOUR)];

  test.each([302, 410, 429, 500, 503])(
    'a %i is retried, at last hourly, for 24 hours',
    (status) => {
      const waits = waitsFrom(0, 1, status);
      expect(waits).toEqual(schedule);
      expect(Math.ceil(waits.reduce((sum, wait) => sum + wait) / HOUR)).toBe(24);
    },
  );

  test('a manual retry has 24 hours of its own', () => {
    expect(waitsFrom(72 * HOUR, 29)).toEqual(schedule);
  });

  test('a server has 10 seconds, and a webhook is never turned off for failing', () => {
    expect(profile.timeout).toBe(10 * SECOND);
    const health = afterFailure(undefined, { attempt: 1, step: 0, runStartedAt: 0 }, 0);
    expect(shouldDisable({ ...health, failures: 1e6 }, profile, 1e4 * HOUR)).toBe(false);
  });
});

test.concurrent('anything but a 2xx is tried again, with the same id and bytes', async () => {
  const elsewhere = await startSecureReceiver();
  const redirect = { status: 307, headers: { location: elsewhere.url } };
  const replies: Reply[] = [
    500,
    redirect,
    410,
    { status: 429, headers: { 'retry-after': '3600' } },
  ];
  const { webhook, receiver, publish, deliveryWith } = await createWebhook(
    [...replies, 'reset', 299],
    { retry: { delays: ['100ms', '400ms'] } },
  );
  const id = await publish();
  expect(await deliveryWith({ status: 'delivered' })).toMatchObject({
    attempts: 6,
    lastStatus: 299,
  });
  const { requests } = receiver;
  expect(eventIds(requests)).toEqual(Array(6).fill(id));
  for (const [index, request] of requests.entries()) {
    expect(request.text).toBe(requests[0].text);
    expect(request.headers['webhook-signature']).toBe(signatureOf(request, webhook.secret));
    if (index > 1) expect(request.at - requests[index - 1].at).toBeGreaterThanOrEqual(400);
  }
  const [first, last] = [requests[0], requests[5]].map(
    ({ headers }) => headers['webhook-timestamp'],
  );
  expect(Number(last)).toBeGreaterThan(Number(first));
  expect(elsewhere.connections).toBe(0);
});

test.concurrent('a server that is silent or unreachable leaves no last status', async () => {
  const { api, path, receiver, publish, deliveryWith } = await createWebhook('hang', {
    timeout: '500ms',
    retry: { delays: [], repeat_last: false },
  });
  const id = await publish();
  expect(await deliveryWith({ status: 'failed' })).toMatchObject({
    lastStatus: null,
    lastError: expect.stringContaining('time'),
  });
  await receiver.close();
  await succeeded(api.post(`${path}/deliveries/${id}/retry`));
  expect(await deliveryWith({ status: 'failed', attempts: 2 })).toMatchObject({ lastStatus: null });
});

test.concurrent('a TLS handshake that stalls uses up the time to answer', async () => {
  const { api, path, publish, deliveryWith } = await createWebhook(204, {
    timeout: '500ms',
    retry: { delays: [], repeat_last: false },
  });
  await succeeded(api.patch(path, { url: await startGate(() => undefined) }));
  await publish();
  expect(await deliveryWith({ status: 'failed' })).toMatchObject({
    lastStatus: null,
    lastError: expect.stringContaining('time'),
  });
});

test.concurrent('the body of the reply is not waited for', async () => {
  const { publish, deliveryWith } = await createWebhook(
    (_request, response) => {
      response.writeHead(200).write('still thinking');
      return 'hang';
    },
    { timeout: '10m' },
  );
  await publish();
  expect(await deliveryWith({ status: 'delivered' })).toMatchObject({ attempts: 1 });
});

test.concurrent('a delivery is given up in time, and a manual retry starts afresh', async () => {
  const { api, path, receiver, publish, deliveries, deliveryWith } = await createWebhook(503, {
    retry: { delays: ['200ms'], give_up_after: '3s' },
  });
  const id = await publish();
  const failed = await deliveryWith({ status: 'failed' });
  expect(failed).toMatchObject({ lastStatus: 503, lastError: 'HTTP 503', nextAttemptAt: null });
  expect(await deliveries('?status=failed')).toEqual([failed]);
  expect(receiver.requests).toHaveLength(failed.attempts);

  receiver.replyWith([503, 204]);
  const { status, body } = await api.post(`${path}/deliveries/${id}/retry`);
  expect([status, body.data.eventId]).toEqual([202, id]);
  await deliveryWith({ status: 'delivered' });
  expect(await deliveries()).toMatchObject([{ attempts: failed.attempts + 2, lastError: null }]);
});

test.concurrent('a retry sends now, whether the delivery is waiting or was made', async () => {
  const { api, path, receiver, publish, deliveryWith } = await createWebhook([500, 204], {
    retry: { delays: ['1h'] },
  });
  const id = await publish();
  await receiver.waitFor(1);
  for (const attempts of [2, 3]) {
    await succeeded(api.post(`${path}/deliveries/${id}/retry`));
    await deliveryWith({ status: 'delivered', attempts });
  }
  expect(eventIds(receiver.requests)).toEqual([id, id, id]);
  const unknown = await api.post(`${path}/deliveries/evt_unknown/retry`);
  expect([unknown.status, unknown.body.error.code]).toEqual([404, 'DELIVERY_NOT_FOUND']);
});

test.concurrent('retries wait for an open attempt, and each of them is counted once', async () => {
  const { api, path, workspace, receiver, publish } = await createWebhook(['hang', 500, 500, 204], {
    timeout: '10m',
  });
  const id = await publish();
  await receiver.waitFor(1);
  const retry = () => succeeded(api.post(`${path}/deliveries/${id}/retry`));
  await Promise.all([retry(), retry(), retry()]);
  expect(receiver.requests).toHaveLength(1);

  receiver.release(500);
  const { attempts } = await workspace.waitForDelivery({ state: 'succeeded' });
  expect(attempts.map(({ number }) => number)).toEqual([1, 2, 3, 4]);
});

test.concurrent('a retry does not wait for the next round', async () => {
  const { api, path, receiver, publish, deliveryWith } = await createWebhook(['reset', 204], {
    retry: { delays: ['1h'] },
    unanswered_backoff: '1h',
  });
  const id = await publish();
  await receiver.waitFor(1);
  await succeeded(api.post(`${path}/deliveries/${id}/retry`));
  expect(await deliveryWith({ status: 'delivered' })).toMatchObject({ attempts: 2 });
});

test.concurrent(
  'deliveries to one webhook go one at a time, while another account is served',
  async () => {
    const [slow, other] = await Promise.all([
      createWebhook('hang', { timeout: '10m' }),
      createWebhook(),
    ]);
    const ids = await slow.workspace.publishMany(3, () => ({ type: 'file.done' }));
    for (const count of [1, 2, 3]) {
      await slow.receiver.waitFor(count);
      await other.deliveryWith({ eventId: await other.publish(), status: 'delivered' });
      expect(slow.receiver.requests).toHaveLength(count);
      slow.receiver.release(204);
    }
    expect(eventIds(slow.receiver.requests).sort()).toEqual(ids.sort());
  },
);

test.concurrent('when the server does not answer, the rest wait for the next round', async () => {
  const { workspace, receiver, deliveries } = await createWebhook(['reset', 204], {
    retry: { delays: ['2s'] },
  });
  await workspace.publishMany(4, () => ({ type: 'file.done' }));
  await until(async () => (await deliveries('?status=delivered')).length === 4);
  const [unanswered, next] = receiver.requests;
  expect(next.at - unanswered.at).toBeGreaterThanOrEqual(2 * SECOND);
  expect((await deliveries()).map(({ attempts }) => attempts).sort()).toEqual([1, 1, 1, 2]);
});

test.concurrent('a refusal is an answer, so the rest go on', async () => {
  const { workspace, deliveries } = await createWebhook([500, 204], {
    retry: { delays: ['1h'] },
    unanswered_backoff: '1h',
  });
  await workspace.publishMany(3, () => ({ type: 'file.done' }));
  await until(async () => (await deliveries('?status=delivered')).length === 2);
  expect(await deliveries('?status=pending')).toMatchObject([{ lastStatus: 500 }]);
});
