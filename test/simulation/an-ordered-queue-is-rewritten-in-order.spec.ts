import { decodeQueued, firstStampAt } from '@hookjet/records';
import { BYSTANDER as WORKSPACE, Customers, witnessOf } from './customers';
import { startReplica } from './faults';
import { PROFILES } from './profiles';
import { PLAIN, Provider } from './provider';
import { World } from './world';

const endpoint = witnessOf(WORKSPACE);
const address = { workspace: WORKSPACE, endpoint };
const profile = { ...PROFILES.quick, retry: { ...PROFILES.quick.retry, delays: [3_600_000] } };

/** An ordered endpoint whose first delivery has failed, with 199 more behind it. */
async function withBacklog() {
  const world = new World(3);
  const { timeline, database, receivers, replicas } = world;
  const provider = new Provider(world);
  startReplica(world);
  void new Customers(world).signUp();
  await timeline.runFor(8000);
  const change = (fields: object) =>
    void database.change(WORKSPACE, (endpoints) => {
      endpoints.set(endpoint, { ...endpoints.get(endpoint), ...fields });
    });
  change({ ordered: true, profile });
  await timeline.runFor(1000);
  receivers.behaviours.set(endpoint, () => ({ status: receivers.requests[0] ? 200 : 500, ms: 5 }));
  provider.publish(200, WORKSPACE, PLAIN);
  await timeline.runFor(20_000);

  const queue = world.broker.partitionOf(WORKSPACE).queue(address);
  const before = queue.lastSequence + 1;
  const countBefore = (end: number) =>
    [...queue.messages.values()]
      .filter(({ sequence }) => sequence < end)
      .flatMap(({ data }) => decodeQueued(data).deliveries).length;
  const countOld = () => countBefore(before);
  return {
    world,
    provider,
    countOld,
    countAll: () => countBefore(Infinity),
    published: () => [...world.published.keys()],
    sent: () => receivers.requests.map(({ eventId }) => eventId),
    renew(isOverdue = true) {
      for (const { delivery } of replicas) delivery.renew({ ...address, before, isOverdue });
    },
    async untilHalfMoved() {
      for (let ms = 0; ms < 20_000 && countOld() > 100; ms++) await timeline.runFor(1);
      expect(countOld()).toBeLessThanOrEqual(100);
      expect(countOld()).toBeGreaterThan(90);
    },
    change,
    replaceOwner(how: 'stop' | 'crash') {
      for (const replica of replicas) void replica[how]();
      replicas.clear();
      startReplica(world);
    },
  };
}

test('it is left alone until it is overdue', async () => {
  const { world, renew, countOld } = await withBacklog();
  renew(false);
  await world.timeline.runFor(60_000);
  expect(countOld()).toBe(200);
});

test.each(['stop', 'crash'] as const)(
  'new arrivals and a %s half-way keep the order',
  async (how) => {
    const { world, provider, renew, untilHalfMoved, replaceOwner, countOld, published, sent } =
      await withBacklog();
    renew();
    await untilHalfMoved();
    provider.publish(5, WORKSPACE, PLAIN);
    await world.timeline.runFor(50);
    expect(countOld()).toBeGreaterThan(0);
    replaceOwner(how);
    await world.timeline.runFor(60_000);
    expect([countOld(), sent().length]).toEqual([0, 1]);

    provider.retryByHand();
    await world.timeline.runFor(60_000);
    const retried = sent().slice(1);
    expect(how === 'crash' ? [...new Set(retried)] : retried).toEqual(published());
    expect([world.workLeft, world.reported]).toEqual([[], []]);
  },
);

test('a manual retry of its first waits for the end, and goes once', async () => {
  const { world, provider, renew, untilHalfMoved, published, sent } = await withBacklog();
  renew();
  await untilHalfMoved();
  provider.retryByHand();
  await world.timeline.runFor(60_000);
  expect(sent().slice(1)).toEqual(published());
});

test('as does one that comes at the end, before the queue has been read again', async () => {
  const { world, provider, renew, untilHalfMoved, published, sent } = await withBacklog();
  renew();
  await untilHalfMoved();
  const rewrites = world.broker.partitionOf(WORKSPACE).state.get('rewrites');
  for (let ms = 0; ms < 20_000 && rewrites.size > 0; ms++) await world.timeline.runFor(1);
  await world.timeline.runFor(10);
  provider.retryByHand();
  await world.timeline.runFor(60_000);
  expect(sent().slice(1)).toEqual(published());
});

test('a delivery that is banned half-way is cancelled, and not copied', async () => {
  const { world, renew, untilHalfMoved, countAll } = await withBacklog();
  const { database, timeline, broker, log } = world;
  const { acceptance, id } = [...world.published.values()].at(-1).event.head;
  renew();
  await untilHalfMoved();
  const ban = { workspaces: [WORKSPACE], before: firstStampAt(timeline.now), eventIds: [id] };
  void database.change(WORKSPACE, () => void database.banned.add({ ...ban, kind: 'erasure' }));
  await timeline.runFor(60_000);

  const cancelled = [...log.deliveries.values()].filter(({ state }) => state === 'cancelled');
  expect(cancelled.map(({ delivery }) => delivery.acceptance)).toEqual([acceptance]);
  expect([countAll(), broker.partitionOf(WORKSPACE).lengthOf(endpoint)]).toEqual([199, 199]);
});

test.each(['deleted', 'disabled'])(
  'nothing more is copied once its endpoint is %s',
  async (how) => {
    const { world, renew, untilHalfMoved, change } = await withBacklog();
    const partition = world.broker.partitionOf(WORKSPACE);
    const queue = partition.queue(address);
    const afterAllCopies = queue.lastSequence + queue.messages.size;
    renew();
    await untilHalfMoved();
    if (how === 'disabled') change({ active: false });
    else void world.database.change(WORKSPACE, (endpoints) => void endpoints.delete(endpoint));
    await world.timeline.runFor(60_000);

    expect(queue.lastSequence).toBeLessThan(afterAllCopies);
    expect([world.workLeft, partition.state.get('rewrites').size]).toEqual([[], 0]);
  },
);

test('if order is turned off half-way each goes once, the first when it is retried by hand', async () => {
  const { world, provider, renew, untilHalfMoved, change, published, sent } = await withBacklog();
  renew();
  await untilHalfMoved();
  change({ ordered: false });
  await world.timeline.runFor(60_000);
  expect(sent()).toHaveLength(200);

  provider.retryByHand();
  await world.timeline.runFor(10_000);
  expect(sent().slice(1).sort()).toEqual(published().sort());
  expect(world.workLeft).toEqual([]);
});
