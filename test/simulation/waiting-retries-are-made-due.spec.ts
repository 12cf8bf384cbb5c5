import { BYSTANDER as WORKSPACE, Customers, witnessOf } from './customers';
import { startReplica } from './faults';
import { retryWaiting } from './hastenings';
import { PROFILES } from './profiles';
import { PLAIN, Provider } from './provider';
import { World } from './world';

const HOUR = 3_600_000;
const endpoint = witnessOf(WORKSPACE);
const retry = { ...PROFILES.quick.retry, delays: [HOUR, 2 * HOUR], jitter: 0 };
const profile = { ...PROFILES.quick, retry, pauseAfter: null };

/** An endpoint that has answered `reply` to what it was sent of `events`, and is mended. */
async function afterOutage({ events = 30, fields = {}, reply = {}, idleMs = 20_000 } = {}) {
  const world = new World(3);
  const { timeline, database, receivers, replicas } = world;
  const provider = new Provider(world);
  const answer = (status: number, more = {}) =>
    receivers.behaviours.set(endpoint, () => ({ status, ms: 5, ...more }));
  const change = async (changes: object) => {
    void database.change(WORKSPACE, (endpoints) => {
      endpoints.set(endpoint, { ...endpoints.get(endpoint), ...changes });
    });
    await timeline.runFor(1000);
  };
  startReplica(world);
  void new Customers(world).signUp();
  await timeline.runFor(8000);
  await change({ profile, ...fields });
  answer(500, reply);
  provider.publish(events, WORKSPACE, PLAIN);
  await timeline.runFor(idleMs);
  answer(200);
  const before = receivers.requests.length;
  const since = () => receivers.requests.slice(before);
  return {
    world,
    provider,
    answer,
    change,
    since,
    attempts: () => since().map(({ attempt }) => attempt),
    sent: () => since().map(({ eventId }) => eventId),
    published: [...world.published.keys()],
    run: (ms: number) => timeline.runFor(ms),
    replaceOwner(how: 'stop' | 'crash') {
      for (const replica of replicas) void replica[how]();
      replicas.clear();
      startReplica(world);
    },
  };
}

test.each([
  ['deferred with the broker', 1500],
  ['in a queue whose consumer is closed', 20_000],
])('retries that are %s go once, under their own numbers', async (_where, idleMs) => {
  const { world, run, sent, attempts, published } = await afterOutage({ idleMs });
  retryWaiting(world, endpoint);
  await run(3000);
  expect(sent().sort()).toEqual(published.sort());
  await run(HOUR + 60_000);
  expect(attempts()).toEqual(Array(30).fill(2));
  expect(world.workLeft).toEqual([]);
});

test.each([0, 2000])(
  "one that fails again waits its next delay, with the API's clock %i ms ahead",
  async (skewMs) => {
    const { world, run, answer, since, attempts } = await afterOutage({ events: 1 });
    answer(500);
    retryWaiting(world, endpoint, undefined, skewMs);
    await run(2 * HOUR - 60_000);
    expect(attempts()).toEqual([2]);
    await run(120_000);
    expect(attempts()).toEqual([2, 3]);
    expect(since()[1].at - since()[0].endedAt).toBeGreaterThanOrEqual(2 * HOUR);
  },
);

test("an ordered endpoint's head goes, and the rest follow in order", async () => {
  const { world, run, sent, published } = await afterOutage({ fields: { ordered: true } });
  retryWaiting(world, endpoint);
  await run(5000);
  expect(sent()).toEqual(published);
});

const pauses = { profile: { ...profile, pauseAfter: { failures: 12, probeInterval: HOUR } } };

test.each([
  ['is paused', { fields: pauses }, { status: 500 }],
  [
    'asked for a wait',
    { reply: { status: 429, retryAfter: 3600 } },
    { status: 429, retryAfter: 3600 },
  ],
])('an endpoint that %s is tried once, and drains if it is well', async (_how, outage, ill) => {
  const { world, run, answer, since, published } = await afterOutage(outage);
  answer(ill.status, ill);
  retryWaiting(world, endpoint);
  await run(60_000);
  expect(since()).toHaveLength(1);

  answer(200);
  retryWaiting(world, endpoint);
  await run(5000);
  const arrived = since().filter(({ succeeded }) => succeeded);
  expect(arrived.map(({ eventId }) => eventId).sort()).toEqual(published.sort());
});

test('a suspended endpoint gets them when it is resumed', async () => {
  const { world, run, change, since } = await afterOutage();
  await change({ suspended: true });
  retryWaiting(world, endpoint);
  await run(60_000);
  expect(since()).toEqual([]);
  await change({ suspended: false, resumedAt: world.timeline.now });
  await run(3000);
  expect(since()).toHaveLength(30);
});

test.each(['stop', 'crash'] as const)('they keep to a rate limit, across a %s', async (how) => {
  const { world, run, change, replaceOwner, since, sent, published } = await afterOutage();
  await change({ rateLimit: 2 });
  retryWaiting(world, endpoint);
  await run(5000);
  expect(since().length).toBeGreaterThan(0);
  expect(since().length).toBeLessThanOrEqual(10);
  replaceOwner(how);
  await run(60_000);
  expect([...new Set(sent())].sort()).toEqual(published.sort());
  expect(sent().length).toBeLessThanOrEqual(how === 'stop' ? 30 : 32);
});

test('a selection that takes Postgres waits for it, and holds up no new event', async () => {
  const { world, provider, run, change, sent, published } = await afterOutage();
  await change({ suspended: true });
  retryWaiting(world, endpoint, { reference: 'person-1' });
  await run(2000);
  await change({ suspended: false });
  const selected = published.filter((id) => Number(id.slice('event-'.length)) % 3 === 1);
  await run(3000);
  expect(sent().sort()).toEqual(selected.sort());

  world.database.listeners.add(() =>
    world.timeline.after(1100, () => (world.database.isUp = false)),
  );
  retryWaiting(world, endpoint, { reference: 'person-2' }, 2000);
  await run(5000);
  provider.publish(1, WORKSPACE, PLAIN);
  await run(1000);
  expect(sent().slice(10)).toEqual(['event-31']);
  world.database.isUp = true;
  await run(20_000);
  expect(sent()).toHaveLength(21);
});

test('a long queue is not read into memory', async () => {
  const { world, run, change, since } = await afterOutage({ events: 1500, idleMs: 60_000 });
  await change({ rateLimit: 20 });
  retryWaiting(world, endpoint, { reference: 'person-1' });
  let most = 0;
  for (let ms = 0; ms < 40_000; ms += 20) {
    await run(20);
    most = Math.max(most, world.deliveriesInMemory);
  }
  expect(since()).toHaveLength(500);
  expect(most).toBeLessThan(100);
});
