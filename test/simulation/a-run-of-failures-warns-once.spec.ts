import type { EndpointSnapshot } from '@hookjet/directory';
import { ProfileBook } from '@hookjet/profiles';
import { Customers, witnessOf, WORKSPACES } from './customers';
import { startReplica } from './faults';
import { PLAIN, Provider } from './provider';
import { World } from './world';

const [WORKSPACE] = WORKSPACES;
const ENDPOINT = witnessOf(WORKSPACE);
const MINUTE = 60_000;
const STANDARD = new ProfileBook().get('standard');

/** An endpoint that is down, with the standard profile's rule and, without jitter, its schedule. */
async function start() {
  const world = new World(3);
  const { database, receivers, timeline } = world;
  const provider = new Provider(world);
  startReplica(world);
  void new Customers(world).signUp();
  await timeline.runFor(8000);

  const change = async (changed: Partial<EndpointSnapshot>) => {
    void database.change(WORKSPACE, (endpoints) => {
      const endpoint = endpoints.get(ENDPOINT);
      endpoints.clear();
      endpoints.set(ENDPOINT, { ...endpoint, ...changed });
    });
    await timeline.runFor(1000);
  };
  const answer = (status: number) => receivers.behaviours.set(ENDPOINT, () => ({ status, ms: 5 }));
  const publish = (events: number, thenMs: number) => {
    provider.publish(events, WORKSPACE, PLAIN);
    return timeline.runFor(thenMs);
  };
  const warnings = () =>
    world.log.endpointUpdates.flatMap(({ endpoint, warning }) =>
      endpoint === ENDPOINT && warning ? [warning] : [],
    );
  await change({ profile: { ...STANDARD, retry: { ...STANDARD.retry, jitter: 0 } } });
  answer(500);
  return { world, timeline, change, answer, publish, warnings };
}

test('a burst warns after five minutes, and again only after a success', async () => {
  const { timeline, answer, publish, warnings } = await start();
  await publish(10, 4.9 * MINUTE);
  expect(warnings()).toEqual([]);
  await timeline.runFor(MINUTE / 2);
  await publish(10, MINUTE / 2);
  expect(warnings()).toEqual([{ since: expect.any(Number), failures: 21, errorCode: 'http_500' }]);

  answer(200);
  await publish(1, 1000);
  answer(500);
  await publish(5, 5.5 * MINUTE);
  expect(new Set(warnings().map(({ since }) => since)).size).toBe(2);
});

test('failures that are few wait for the fifth', async () => {
  const { publish, warnings } = await start();
  await publish(1, 6 * MINUTE);
  await publish(1, 2000);
  expect(warnings()).toEqual([]);
  await publish(0, 5000);
  expect(warnings()).toMatchObject([{ failures: 5 }]);
});

test('time spent suspended does not count', async () => {
  const { timeline, change, publish, warnings } = await start();
  await publish(5, 10_000);
  await change({ suspended: true });
  await timeline.runFor(6 * MINUTE);
  await change({ suspended: false, resumedAt: timeline.now });
  await publish(5, MINUTE);
  expect(warnings()).toEqual([]);
  await timeline.runFor(4.5 * MINUTE);
  expect(warnings()).toHaveLength(1);
});

test.each(['stop', 'crash'])('after a %s the next owner knows the run', async (end) => {
  const { world, timeline, publish, warnings } = await start();
  const replace = () => {
    const [replica] = world.replicas;
    world.replicas.clear();
    void replica[end]();
    startReplica(world);
  };
  const began = timeline.now;
  await publish(5, 4 * MINUTE);
  replace();
  while (warnings().length === 0 && timeline.now < began + 6 * MINUTE) await timeline.runFor(100);
  replace();
  await publish(5, MINUTE);

  // Only a crash repeats the fact, and the log knows the repeat by its `since`.
  expect(warnings()).toHaveLength(end === 'stop' ? 1 : 2);
  expect(new Set(warnings().map(({ since }) => since)).size).toBe(1);
  expect(warnings()[0].since).toBeLessThan(began + 1000);
});
