import { decodePack, firstStampAt } from '@hookjet/records';
import { Customers, IMPORTERS } from './customers';
import { startReplica } from './faults';
import { retryWaiting } from './hastenings';
import { PROFILES } from './profiles';
import { PLAIN, Provider } from './provider';
import { World } from './world';

const [WORKSPACE] = IMPORTERS;
const DELAY_MS = 8000;
const EVENTS = 10;
const RETRIES = EVENTS * 20;

/** Each first attempt to 20 endpoints has just failed. All that follow succeed. */
async function afterFailures({ delay = DELAY_MS, gapMs = 0, isDispatchFull = false } = {}) {
  const world = new World(3);
  const { timeline, database, receivers, replicas, broker } = world;
  Object.assign(broker, { modestBytes: Infinity, clustered: false, isDispatchFull });
  Object.assign(world.limits, { packItems: 500, sharedCost: 1000, backlogMaxBytes: Infinity });
  Object.assign(world.limits.budgets, { window: 512, memoryBytes: 2 ** 28, sockets: 1000 });
  const retry = { ...PROFILES.quick.retry, delays: [delay], jitter: 0 };
  const profile = { ...PROFILES.quick, retry, pauseAfter: null, concurrency: 64 };
  const provider = new Provider(world);
  const run = (ms: number) => timeline.runFor(ms);
  const change = (changes: object) =>
    void database.change(WORKSPACE, (endpoints) => {
      for (const [uid, each] of endpoints) endpoints.set(uid, { ...each, ...changes });
    });
  startReplica(world);
  void new Customers(world).signUp();
  await run(8000);
  change({ profile, ordered: false, workspaceRateLimit: null });
  await run(1000);
  const endpoints = [...database.latest(WORKSPACE).endpoints.keys()];
  const answer = (status: number) =>
    endpoints.forEach((uid, index) =>
      receivers.behaviours.set(uid, () => ({ status, ms: 5 + index * gapMs })),
    );
  answer(500);
  provider.publish(gapMs ? 1 : EVENTS, WORKSPACE, PLAIN);
  await run(1000 + 20 * gapMs);
  answer(200);

  const partition = broker.partitionOf(WORKSPACE);
  const count = (subjects: (typeof partition.retries)[]) =>
    subjects
      .flatMap(({ messages }) => [...messages.values()])
      .reduce((sum, { data }) => sum + decodePack(data).deliveries.length, 0);
  const retries = () => receivers.requests.filter(({ succeeded }) => succeeded);
  return {
    world,
    provider,
    partition,
    endpoints,
    run,
    change,
    retries,
    packed: () => count([partition.retries]),
    queued: () => count([...partition.queues.values()].map(({ subject }) => subject)),
    states: () => new Set([...world.log.deliveries.values()].map(({ state }) => state)),
    async expectEachOnce() {
      await run(DELAY_MS + 20_000);
      expect(retries().map(({ attempt }) => attempt)).toEqual(Array(RETRIES).fill(2));
      expect(new Set(retries().map(({ deliveryId }) => deliveryId)).size).toBe(RETRIES);
      expect([world.workLeft, world.reported, world.deliveriesInMemory]).toEqual([[], [], 0]);
    },
    replaceOwner(how: 'stop' | 'crash') {
      for (const replica of replicas) void replica[how]();
      replicas.clear();
      startReplica(world);
    },
  };
}

test('they take few messages, count as waiting, and go at their time', async () => {
  const { world, partition, run, retries, packed, queued, expectEachOnce } = await afterFailures();
  expect([packed() + queued(), partition.dispatch.messages.size]).toEqual([RETRIES, 0]);
  expect(queued() + partition.retries.messages.size).toBeLessThan(20);
  const [{ registry }] = world.replicas;
  const metrics = await registry.metrics();
  expect(metrics).toContain(`hookjet_retries_waiting ${RETRIES}\n`);
  expect(metrics).toContain('hookjet_backlog_deliveries 0\n');

  await run(DELAY_MS - 1100);
  expect(retries()).toEqual([]);
  await run(1100);
  expect([retries().length, packed()]).toEqual([RETRIES, 0]);
  await expectEachOnce();
});

test.each([
  ['are far off', { delay: 60_000 }, RETRIES],
  ['find DISPATCH full', { isDispatchFull: true }, RETRIES],
  ['come in a trickle', { gapMs: 100 }, 20],
])('those that %s go to their queues', async (_which, how, count) => {
  const { packed, queued } = await afterFailures(how);
  expect([packed(), queued()]).toEqual([0, count]);
});

test.each(['stop', 'crash'] as const)('after a %s each goes once, and not early', async (how) => {
  const { run, replaceOwner, retries, queued, expectEachOnce } = await afterFailures();
  replaceOwner(how);
  await run(DELAY_MS - 1100);
  expect(retries()).toEqual([]);
  expect(queued()).toBeLessThan(20);
  await expectEachOnce();
});

test('a stop with some of a pack sent repeats none', async () => {
  const { world, endpoints, run, retries, replaceOwner, expectEachOnce } = await afterFailures();
  retryWaiting(world, endpoints[19]);
  await run(1500);
  expect(retries()).toHaveLength(EVENTS);
  replaceOwner('stop');
  await expectEachOnce();
});

test('those that are selected are made due, though the log must be asked which', async () => {
  const { world, endpoints, run, retries, expectEachOnce } = await afterFailures();
  retryWaiting(world, endpoints[19], { reference: 'person-1' });
  await run(2000);
  const sent = retries().map(({ eventId }) => eventId);
  expect(sent.sort()).toEqual(['event-1', 'event-10', 'event-4', 'event-7']);
  await expectEachOnce();
});

test('a retry by hand takes the place of one', async () => {
  const { world, provider, run, retries, expectEachOnce } = await afterFailures();
  for (let left = 20; left > 0; left--) {
    provider.retryByHand();
    await run(200);
  }
  expect(retries()).toHaveLength(world.retriesByHand.length);
  await expectEachOnce();
});

test('one that cannot go at its time moves to its queue', async () => {
  const { world, run, change, packed, queued, expectEachOnce } = await afterFailures();
  change({ suspended: true });
  await run(DELAY_MS + 1000);
  expect([packed(), queued()]).toEqual([0, RETRIES]);
  change({ suspended: false, resumedAt: world.timeline.now });
  await expectEachOnce();
});

test.each(['turned off', 'withdrawn'])('none is sent once it is %s', async (what) => {
  const { world, run, change, retries, states } = await afterFailures();
  const { database, timeline } = world;
  const ban = { workspaces: [WORKSPACE], before: firstStampAt(timeline.now) };
  if (what === 'turned off') change({ active: false });
  else void database.change(WORKSPACE, () => database.banned.add({ ...ban, kind: 'withdrawal' }));
  await run(DELAY_MS + 5000);
  expect([retries(), states(), world.workLeft]).toEqual([[], new Set(['cancelled']), []]);
});
