import { decodeQueued } from '@hookjet/records';
import { BYSTANDER as WORKSPACE, Customers, witnessOf } from './customers';
import { startReplica } from './faults';
import { PROFILES } from './profiles';
import { PLAIN, Provider } from './provider';
import { World } from './world';

const endpoint = witnessOf(WORKSPACE);
const profile = { ...PROFILES.quick, pauseAfter: null, concurrency: 64, timeout: 10_000 };

/** A suspended endpoint, with so many deliveries in its queue. */
async function withBacklog(events: number, fields = {}) {
  const world = new World(3);
  const { timeline, database, receivers, replicas, broker } = world;
  broker.modestBytes = Infinity;
  broker.clustered = false;
  Object.assign(world.limits, { packItems: 500, backlogMaxBytes: Infinity });
  Object.assign(world.limits.budgets, { window: 512, memoryBytes: 2 ** 28, sockets: 1000 });
  const provider = new Provider(world);
  const run = (ms: number) => timeline.runFor(ms);
  const change = (changes: object) =>
    void database.change(WORKSPACE, (endpoints) => {
      endpoints.set(endpoint, { ...endpoints.get(endpoint), ...changes });
    });
  const answer = (reply: () => { status: number; ms: number }) =>
    receivers.behaviours.set(endpoint, reply);
  startReplica(world);
  void new Customers(world).signUp();
  await run(8000);
  change({ profile, suspended: true, ...fields });
  answer(() => ({ status: 200, ms: 5 }));
  await run(1000);
  provider.publish(events, WORKSPACE, PLAIN);
  await run(10_000);

  const partition = broker.partitionOf(WORKSPACE);
  const queue = partition.queue({ workspace: WORKSPACE, endpoint });
  const sent = () => receivers.requests.map(({ eventId }) => eventId);
  return {
    world,
    provider,
    partition,
    queue,
    run,
    change,
    answer,
    sent,
    /** Each once, and in order if the endpoint asks for that. */
    expectAll(ids = sent()) {
      const published = [...world.published.keys()];
      if ('ordered' in fields && fields.ordered) expect(ids).toEqual(published);
      else expect(ids.sort()).toEqual(published.sort());
    },
    resume: () => change({ suspended: false, resumedAt: timeline.now }),
    sizes: () =>
      [...queue.messages.values()].map(({ data }) => decodeQueued(data).deliveries.length),
    /** As anyone but the owner counts it. */
    length: () => partition.lengthOf(endpoint),
    async untilSent(count: number) {
      while (sent().length < count) await run(5);
    },
    replaceOwner(how: 'stop' | 'crash') {
      for (const replica of replicas) void replica[how]();
      replicas.clear();
      startReplica(world);
    },
  };
}

test.each([false, true])('a backlog takes few messages (ordered: %s)', async (ordered) => {
  const { world, partition, run, resume, sizes, length, expectAll } = await withBacklog(500, {
    ordered,
  });
  expect(sizes().length).toBeLessThan(15);
  expect([Math.max(...sizes()), length()]).toEqual([64, 500]);

  resume();
  await run(30_000);
  expectAll();
  expect([world.workLeft, partition.table('ledger').size]).toEqual([[], 0]);
});

test('a steady stream gathers behind a backlog, and a trickle does not', async () => {
  const { provider, run, sizes } = await withBacklog(1);
  for (const everyMs of [100, 100, 100, ...Array(100).fill(10)]) {
    provider.publish(1, WORKSPACE, PLAIN);
    await run(everyMs);
  }
  await run(3000);
  expect(sizes().slice(0, 4)).toEqual([1, 1, 1, 1]);
  expect(Math.max(...sizes())).toBe(64);
});

describe.each([false, true])('with a message half finished (ordered: %s)', (ordered) => {
  test.each([
    ['between attempts', 5],
    ['with an attempt open', 3000],
  ])('a stop %s repeats nothing, and the count stays right', async (_when, ms) => {
    const { world, run, resume, change, answer, untilSent, replaceOwner, length, sent, expectAll } =
      await withBacklog(100, { ordered, rateLimit: 2 });
    answer(() => ({ status: 200, ms }));
    resume();
    await untilSent(20);
    change({ suspended: true });
    replaceOwner('stop');
    await run(20_000);
    expect(length()).toBe(100 - sent().length);

    resume();
    await run(400_000);
    expectAll();
    expect([world.workLeft, world.reported]).toEqual([[], []]);
  });

  test('a crash repeats only the last moment', async () => {
    const { run, resume, untilSent, replaceOwner, sent, expectAll } = await withBacklog(100, {
      ordered,
      rateLimit: 2,
    });
    resume();
    await untilSent(25);
    replaceOwner('crash');
    await run(100_000);
    expectAll([...new Set(sent())]);
    expect(sent().length).toBeLessThanOrEqual(102);
  });
});

test('after a crash the queue is counted again', async () => {
  const { provider, run, replaceOwner, length, sizes } = await withBacklog(100);
  const stored = () => sizes().reduce((sum, size) => sum + size);
  provider.publish(128, WORKSPACE, PLAIN);
  while (stored() < 228) await run(1);
  expect(length()).toBeLessThan(228);
  replaceOwner('crash');
  await run(60_000);
  expect(length()).toBe(stored());
});

test('a slow endpoint holds only part of a message in memory', async () => {
  const { world, run, resume, expectAll } = await withBacklog(200, { rateLimit: 2 });
  resume();
  let most = 0;
  for (let ms = 0; ms < 110_000; ms += 100) {
    await run(100);
    most = Math.max(most, world.deliveriesInMemory);
  }
  expectAll();
  expect(most).toBeLessThan(32);
});

test.each(['acks', 'facts'] as const)(
  'a long queue is sent no faster than the broker takes its %s',
  async (slow) => {
    const { world, run, resume, sent } = await withBacklog(5000);
    world.broker.slowWrites[slow] = 20_000;
    resume();
    await run(15_000);
    expect(sent().length).toBeGreaterThan(1500);
    expect(sent().length).toBeLessThan(2500);

    world.broker.slowWrites[slow] = 0;
    await run(10_000);
    expect(sent()).toHaveLength(5000);
  },
);

test('a failure that its retry mends is never written to STATE, and a run of them is', async () => {
  const { partition, provider, run, resume, answer, sent } = await withBacklog(1);
  const writes = jest.spyOn(partition.table('health'), 'set');
  const deletions = jest.spyOn(partition.table('health'), 'delete');
  answer(() => ({ status: sent().length === 0 ? 500 : 200, ms: 5 }));
  resume();
  await run(30_000);
  expect([sent().length, writes.mock.calls, deletions.mock.calls]).toEqual([2, [], []]);

  answer(() => ({ status: 500, ms: 5 }));
  provider.publish(3, WORKSPACE, PLAIN);
  await run(1000);
  expect(partition.table('health').size).toBe(1);
});

test.each([
  [3000, 'is kept in memory', 1],
  [60_000, 'is handed back', 0],
])('a retry that is due in %i ms %s', async (delay, _how, inMemory) => {
  const retry = { ...profile.retry, delays: [delay], jitter: 0 };
  const { world, run, resume, answer, sent } = await withBacklog(1, {
    profile: { ...profile, retry },
  });
  answer(() => ({ status: sent().length === 0 ? 500 : 200, ms: 5 }));
  resume();
  await run(2000);
  expect([sent().length, world.deliveriesInMemory]).toEqual([1, inMemory]);
  await run(delay);
  const [first, second] = world.receivers.requests;
  expect(second.at - first.endedAt).toBeGreaterThanOrEqual(delay);
});
