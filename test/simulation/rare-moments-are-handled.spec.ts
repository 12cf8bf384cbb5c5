import { Customers, witnessOf, WORKSPACES } from './customers';
import { startReplica } from './faults';
import { PLAIN, Provider } from './provider';
import { World } from './world';

// Scripted runs, for what random ones seldom reach.

const [WORKSPACE] = WORKSPACES;
const HELD = { type: 'note.edited', collapseKey: 'a', retract: undefined };

async function start() {
  const world = new World(3);
  const customers = new Customers(world);
  customers.isMended = true;
  startReplica(world);
  void customers.signUp();
  await world.timeline.runFor(8000);
  return { world, provider: new Provider(world), partition: world.broker.partitionOf(WORKSPACE) };
}

test('a window stays open while its retraction is stored but has not reached fan-out', async () => {
  const { world, provider, partition } = await start();
  provider.publish(1, WORKSPACE, HELD);
  await world.timeline.runFor(1000);

  const readers = [...partition.events.watchers];
  partition.events.watchers.clear();
  provider.publish(1, WORKSPACE, { ...HELD, retract: true });
  await world.timeline.runFor(3000);
  for (const wake of readers) wake();
  await world.timeline.runFor(3000);

  expect([...world.log.events.values()].map(({ outcome }) => outcome)).toEqual([
    'retracted',
    'retracted',
  ]);
  expect(world.receivers.requests).toEqual([]);
});

test('the mark of a window that is gone is dropped by the next owner', async () => {
  const { world, provider, partition } = await start();
  for (const replica of world.replicas) void replica.stop();
  world.replicas.clear();
  await world.timeline.runFor(5000);
  const table = partition.state.get('fanout');
  const partway = { gone: [Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER] };
  table.set('bookmark', JSON.stringify({ ...JSON.parse(table.get('bookmark')), partway }));

  startReplica(world);
  provider.publish(1, WORKSPACE, PLAIN);
  await world.timeline.runFor(8000);
  expect(JSON.parse(table.get('bookmark')).partway).toBeUndefined();
});

test('a manual retry is forgotten in the end, though its endpoint stays in use', async () => {
  const { world, provider, partition } = await start();
  const { behaviours } = world.receivers;
  const healthy = behaviours.get(witnessOf(WORKSPACE));
  behaviours.set(witnessOf(WORKSPACE), () => ({ status: 500, ms: 5 }));
  provider.publish(1, WORKSPACE, PLAIN);
  await world.timeline.runFor(20_000);
  behaviours.set(witnessOf(WORKSPACE), healthy);
  provider.retryByHand();
  await world.timeline.runFor(500);
  expect(partition.state.get('runs').size).toBe(1);

  for (let events = 0; events < 300; events++) {
    provider.publish(1, WORKSPACE, PLAIN);
    await world.timeline.runFor(930);
  }
  expect(partition.state.get('runs').size).toBe(0);
});

test('a manual retry is sent, though a stalled owner left a run for a head that is gone', async () => {
  const { world, provider, partition } = await start();
  const { behaviours, requests } = world.receivers;
  const endpoint = witnessOf(WORKSPACE);
  const healthy = behaviours.get(endpoint);
  behaviours.set(endpoint, () => ({ status: 500, ms: 5 }));
  provider.publish(1, WORKSPACE, PLAIN);
  await world.timeline.runFor(20_000);
  behaviours.set(endpoint, healthy);

  for (const replica of world.replicas) void replica.stop();
  world.replicas.clear();
  await world.timeline.runFor(5000);
  const [{ delivery, progress }] = world.log.packed.filter(
    (each) => each.delivery.endpoint === endpoint,
  );
  const run = JSON.stringify({ endpoint, progress, inPlace: true });
  partition.state.get('runs').set(`${delivery.stamp}_${endpoint}`, run);
  provider.retryByHand();
  startReplica(world);
  await world.timeline.runFor(20_000);

  expect(requests.filter((each) => each.endpoint === endpoint && each.succeeded)).toHaveLength(1);
});

test('a manual retry that had to queue behind its own ordered head is dropped once that succeeds', async () => {
  const { world, provider } = await start();
  const { database, timeline, receivers } = world;
  const endpoint = witnessOf(WORKSPACE);
  void database.change(WORKSPACE, (endpoints) => {
    endpoints.set(endpoint, { ...endpoints.get(endpoint), ordered: true });
  });
  await timeline.runFor(1000);
  const requests = () => receivers.requests.filter((each) => each.endpoint === endpoint);
  receivers.behaviours.set(endpoint, () => ({ status: requests()[0] ? 200 : 500, ms: 5 }));
  provider.publish(1, WORKSPACE, PLAIN);
  while (!requests()[0]) await timeline.runFor(10);
  await timeline.runFor(100);

  for (const replica of world.replicas) void replica.stop();
  world.replicas.clear();
  await timeline.runFor(5000);
  provider.retryByHand();
  database.isUp = false;
  startReplica(world);
  await timeline.runFor(10_000);
  database.isUp = true;
  await timeline.runFor(20_000);

  expect(requests().map(({ succeeded }) => succeeded)).toEqual([false, true]);
});
