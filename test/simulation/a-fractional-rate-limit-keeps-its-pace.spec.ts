import type { EndpointSnapshot } from '@hookjet/directory';
import type { EndpointUid } from '@hookjet/records';
import { Customers, witnessOf, workspaceOf, WORKSPACES } from './customers';
import { startReplica } from './faults';
import { PLAIN, Provider } from './provider';
import { World } from './world';

const [WORKSPACE] = WORKSPACES;
const MINUTE = 60_000;

/** A workspace whose healthy endpoints each have `events` to get. */
async function start(fields: Partial<EndpointSnapshot>, events: number, endpointCount = 1) {
  const world = new World(3);
  const { database, receivers, timeline } = world;
  const customers = new Customers(world);
  startReplica(world);
  void customers.signUp();
  await timeline.runFor(8000);

  const change = async (changed: Partial<EndpointSnapshot>) => {
    void database.change(WORKSPACE, (endpoints) => {
      const witness = endpoints.get(witnessOf(WORKSPACE));
      endpoints.clear();
      for (let index = 0; index < endpointCount; index++) {
        const uid = (witness.uid + index) as EndpointUid;
        endpoints.set(uid, { ...witness, uid, ...changed });
        receivers.behaviours.set(uid, () => ({ status: 200, ms: 5 }));
      }
    });
    await timeline.runFor(1000);
  };
  await change(fields);
  new Provider(world).publish(events, WORKSPACE, PLAIN);

  const gaps = () => {
    const times = receivers.requests
      .filter(({ endpoint }) => workspaceOf(endpoint) === WORKSPACE)
      .map(({ at }) => at);
    return times.slice(1).map((time, index) => time - times[index]);
  };
  return { world, change, gaps };
}

function expectPace(gaps: number[], limit: number, count: number) {
  expect(gaps).toHaveLength(count - 1);
  // A timer that fired late is made up for, by 20 ms at most.
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(1000 / limit - 20);
  expect(Math.max(...gaps)).toBeLessThan(1000 / limit + 250);
}

describe.each([0.5, 1.5, 1 / 60])('at %d a second', (limit) => {
  test('a backlog goes out evenly', async () => {
    const { world, gaps } = await start({ rateLimit: limit }, 20);
    await world.timeline.runFor(25_000 / limit);
    expectPace(gaps(), limit, 20);
  });

  test("a workspace's endpoints share its pace", async () => {
    const { world, gaps } = await start({ workspaceRateLimit: limit }, 3, 3);
    await world.timeline.runFor(15_000 / limit);
    expectPace(gaps(), limit, 9);
  });

  test.each(['stop', 'crash'])('the next owner keeps the pace after a %s', async (end) => {
    const { world, gaps } = await start({ workspaceRateLimit: limit }, 6);
    await world.timeline.runFor(1200 / limit);
    const [replica] = world.replicas;
    world.replicas.clear();
    void replica[end]();
    startReplica(world);
    await world.timeline.runFor(MINUTE + 6000 / limit);
    expect(gaps().length).toBeGreaterThanOrEqual(5);
    expect(Math.min(...gaps())).toBeGreaterThanOrEqual(1000 / limit - 20);
  });
});

test('a lower limit counts from the last request, and a higher one ends the wait', async () => {
  const { world, change, gaps } = await start({ rateLimit: 0.5 }, 6);
  await world.timeline.runFor(2500);
  await change({ rateLimit: 1 / 60 });
  await world.timeline.runFor(MINUTE + 5000);
  await change({ rateLimit: 1 / 3600 });
  await world.timeline.runFor(2 * MINUTE);
  expect(gaps().map((gap) => Math.round(gap / 1000))).toEqual([2, 61]);

  await change({ rateLimit: 1.5 });
  await world.timeline.runFor(3000);
  expectPace(gaps().slice(3), 1.5, 3);
});
