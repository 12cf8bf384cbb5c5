import { type Json, succeeded, until } from '../support';
import { createCustomer, READY } from './customer';

type Customer = Awaited<ReturnType<typeof createCustomer>>;

const ONE_ATTEMPT = { retry: { delays: [] } };
const NO_PERIOD = { disable_after: { period: '0s' } };

/** Publishes so many events, and waits until their deliveries have come to `state`. */
async function deliver({ workspace, endpoint }: Customer, count: number, state: string) {
  const before = (await endpoint.deliveries({ state })).length;
  await workspace.publishMany(count, () => READY);
  await until(async () => (await endpoint.deliveries({ state })).length === before + count);
}

/** The wait that was planned after a delivery's only attempt. */
function plannedWait({ next_attempt_at, attempts: [attempt] }: Json): number {
  return Date.parse(next_attempt_at) - Date.parse(attempt.started_at) - attempt.duration_ms;
}

test.concurrent('a delivery is given up after its seventh attempt, and counts once', async () => {
  const customer = await createCustomer(404, {
    ...NO_PERIOD,
    retry: { delays: Array(6).fill('50ms') },
  });
  await deliver(customer, 2, 'dead');

  const numbers = customer.receiver.requests.map(({ headers }) => headers['faylee-attempt']);
  expect(numbers.sort().join('')).toBe('11223344556677');
  expect(await customer.endpoint.show()).toMatchObject({
    active: true,
    latest_delivery: { state: 'dead', response_code: 404, error_code: 'http_404' },
  });
});

test.concurrent('the first retries are spread around one minute', async () => {
  const customer = await createCustomer(500);
  await deliver(customer, 12, 'failed');
  const listed = await customer.endpoint.deliveries();
  const deliveries = await Promise.all(listed.map(({ id }) => customer.workspace.delivery(id)));
  const waits = deliveries.map(plannedWait);

  expect(Math.min(...waits)).toBeGreaterThanOrEqual(48_000);
  expect(Math.max(...waits)).toBeLessThanOrEqual(72_000);
  expect(Math.max(...waits) - Math.min(...waits)).toBeGreaterThan(2000);
});

test.concurrent.each([429, 503])('%i with Retry-After waits that long instead', async (status) => {
  const { workspace, receiver } = await createCustomer(
    [{ status, headers: { 'Retry-After': '2' } }, 200],
    { retry: { delays: ['1h'] } },
  );
  await workspace.publish(READY);
  const [first, second] = await receiver.waitFor(2);
  expect(second.at - first.at).toBeGreaterThanOrEqual(2000);
});

test.concurrent('Retry-After can be a date, and is cut to 24 hours', async () => {
  const headers = { 'retry-after': new Date(Date.now() + 3 * 86_400_000).toUTCString() };
  const { workspace, endpoint } = await createCustomer({ status: 503, headers });
  await workspace.publish(READY);
  expect(plannedWait(await endpoint.delivery('failed'))).toBe(86_400_000);
});

test.concurrent('410 is not retried, turns the endpoint off and cancels its retries', async () => {
  const customer = await createCustomer([500, 410]);
  const { endpoint } = customer;
  await deliver(customer, 1, 'failed');
  await deliver(customer, 1, 'dead');

  const off = await endpoint.off();
  expect(off).toMatchObject({
    disabled_reason: 'gone',
    disabled_explanation: expect.stringContaining('410'),
    latest_delivery: { state: 'dead', response_code: 410, error_code: 'http_410' },
  });
  expect(await endpoint.delivery('cancelled')).toMatchObject({ attempt_count: 1 });
  expect(await endpoint.change({ ...off, name: 'Old' })).toEqual({ ...off, name: 'Old' });
});

test.concurrent(
  'ten failed deliveries in a row turn it off, and a success resets the count',
  async () => {
    const customer = await createCustomer(500, { ...ONE_ATTEMPT, ...NO_PERIOD });
    const { endpoint, receiver } = customer;
    await deliver(customer, 9, 'dead');
    receiver.replyWith([200, 500]);
    await deliver(customer, 1, 'succeeded');
    await deliver(customer, 9, 'dead');
    // Had it been turned off by now, this one would be cancelled.
    await deliver(customer, 1, 'dead');

    expect(await endpoint.off()).toMatchObject({
      disabled_reason: 'failing',
      disabled_explanation: expect.stringContaining('failing'),
    });
    expect(receiver.requests).toHaveLength(20);

    await endpoint.change({ active: true });
    receiver.replyWith([500, 200]);
    await deliver(customer, 1, 'dead');
    await deliver(customer, 1, 'succeeded');
  },
);

test.concurrent('any number of failures within the hour leave it on', async () => {
  const customer = await createCustomer(500);
  await deliver(customer, 30, 'failed');
  customer.receiver.replyWith(200);
  await deliver(customer, 1, 'succeeded');
  expect((await customer.endpoint.show()).active).toBe(true);
});

test.concurrent(
  'the first failure after the period turns it off, and cancels the rest',
  async () => {
    const customer = await createCustomer(500, {
      disable_after: { period: '1s' },
      retry: { delays: ['2s', '1h'] },
    });
    await deliver(customer, 10, 'cancelled');
    expect((await customer.endpoint.off()).disabled_reason).toBe('failing');
  },
);

test.concurrent(
  'turning it off and on releases nothing, but what it missed can be redelivered',
  async () => {
    const customer = await createCustomer([500, 200], { retry: { delays: ['1h'] } });
    const { workspace, admin, endpoint, receiver } = customer;
    const failed = await workspace.publish(READY);
    await endpoint.latest('failed');
    await endpoint.change({ active: false });
    expect(await endpoint.latest('dead')).toMatchObject({ error_code: 'http_500' });
    const missed = await workspace.publish(READY);
    await endpoint.change({ active: true });
    const fresh = await workspace.publish(READY);
    await endpoint.latest('succeeded');

    const { id } = await workspace.waitForDelivery({ event_id: missed.id, state: 'cancelled' });
    const received = () => receiver.requests.map((request) => request.json().id);
    expect(received()).toEqual([failed.id, fresh.id]);
    await succeeded(admin.api.post(`${workspace.path}/deliveries/${id}/redeliver`));
    await receiver.waitFor(3);
    expect(received()).toEqual([failed.id, fresh.id, missed.id]);
  },
);

test.concurrent('a ping that fails is not retried, and turns nothing off', async () => {
  const customer = await createCustomer([410, 200]);
  await customer.endpoint.fromSettings('test');
  expect(await customer.endpoint.latest('dead')).toMatchObject({ error_code: 'http_410' });
  await deliver(customer, 1, 'succeeded');
});
