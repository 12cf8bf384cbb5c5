import { Customers, IMPORTERS, workspaceOf, WORKSPACES } from './customers';
import { startReplica } from './faults';
import { PLAIN, Provider } from './provider';
import { World } from './world';

// With the receivers healthy and the window small, sending is what the workspaces compete for.

async function start(seed: number) {
  const world = new World(seed);
  Object.assign(world.limits.budgets, { window: 8, unopenedPackBytes: 2 ** 20 });
  Object.assign(world.limits, { packItems: 20, backlogMaxBytes: Infinity });
  const customers = new Customers(world);
  customers.isMended = true;
  startReplica(world);
  void customers.signUp();
  await world.timeline.runFor(8000);
  for (const uid of IMPORTERS) {
    for (const endpoint of world.database.latest(uid).endpoints.values()) {
      Object.assign(endpoint, { workspaceRateLimit: null });
    }
  }
  const senders = () => world.receivers.requests.map(({ endpoint }) => workspaceOf(endpoint));
  return { world, provider: new Provider(world), senders };
}

test.each([1, 2, 3, 4, 5])('two floods get half of the sends each (seed %i)', async (seed) => {
  const { world, provider, senders } = await start(seed);
  for (const workspace of IMPORTERS) provider.flood(workspace, 20);
  await world.timeline.runFor(5000);

  // Each has 2,000 to send, so neither has run out by then.
  const both = senders().slice(0, 1500);
  expect(both).toHaveLength(1500);
  const part = both.filter((workspace) => workspace === IMPORTERS[0]).length / both.length;
  expect(Math.abs(part - 0.5)).toBeLessThan(0.1);
});

test.each([1, 2, 3, 4, 5])('one event passes a flood of 2,000 (seed %i)', async (seed) => {
  const { world, provider, senders } = await start(seed);
  provider.flood(IMPORTERS[0], 20);
  provider.publish(1, WORKSPACES[0], PLAIN);
  await world.timeline.runFor(3000);

  expect(senders()).toContain(WORKSPACES[0]);
  expect(senders().indexOf(WORKSPACES[0])).toBeLessThan(100);
});
