import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, eventIds, type Stack, startReceiver, startStack } from '../support';
import { resubscribeSlowly } from '../support/open-change';

let stack: Stack;
let api: App;
let fanout: App;
/** So that a test that fails leaves no change open. */
const openChanges: (() => Promise<unknown>)[] = [];

// Fan-out has a process of its own, so the API goes on accepting events for a workspace in change.
beforeAll(async () => {
  stack = await startStack({ HOOKJET_PARTITIONS: '1' });
  await stack.migrate();
  const nodeArgs = ['--require', join(__dirname, '../support/held-timeouts.cjs')];
  [api, fanout] = await Promise.all([
    stack.startApp('api'),
    stack.startApp('fanout', { HOOKJET_LEASE_TTL: '5m' }, { nodeArgs }),
    stack.startApp('delivery'),
  ]);
});

const holdTimeouts = () => writeFileSync(join(fanout.directory, 'hold-timeouts'), '');
const releaseTimeouts = () => rmSync(join(fanout.directory, 'hold-timeouts'), { force: true });

afterEach(async () => {
  releaseTimeouts();
  await Promise.all(openChanges.splice(0).map((commit) => commit()));
});

/** A workspace that has had one event, so that every app has its settings in memory. */
async function customer() {
  const receiver = await startReceiver();
  const workspace = await api.api.createWorkspace();
  const endpoint = await workspace.createEndpoint({ url: receiver.url, event_types: ['old'] });
  await workspace.publish({ type: 'old' });
  await workspace.waitForDelivery({ state: 'succeeded' });
  receiver.requests.length = 0;
  const publish = (id: string, type: string) => workspace.publish({ id, type });

  async function openChange(): Promise<() => Promise<unknown>> {
    const commit = await resubscribeSlowly(stack, workspace, endpoint.id, ['new']);
    openChanges.push(commit);
    return commit;
  }

  return { receiver, publish, openChange };
}

test("a neighbour's events flow, and a workspace that is new is loaded", async () => {
  const [changing, neighbour] = await Promise.all([customer(), customer()]);
  holdTimeouts();
  const commit = await changing.openChange();

  await neighbour.publish('during', 'old');
  expect(eventIds(await neighbour.receiver.waitFor(1))).toEqual(['during']);
  const newcomer = await customer();
  await newcomer.publish('first', 'old');
  expect(eventIds(await newcomer.receiver.waitFor(1))).toEqual(['first']);

  await commit();
});

test("its own events wait for the outcome, and a neighbour's later events pass them", async () => {
  const [changing, neighbour] = await Promise.all([customer(), customer()]);
  holdTimeouts();
  const commit = await changing.openChange();

  for (const round of [1, 2, 3]) {
    await changing.publish(`old-${round}`, 'old');
    await changing.publish(`new-${round}`, 'new');
    await neighbour.publish(`during-${round}`, 'old');
    await neighbour.receiver.waitFor(round);
  }
  expect(changing.receiver.requests).toEqual([]);

  releaseTimeouts();
  await commit();
  await changing.publish('new-4', 'new');
  const received = eventIds(await changing.receiver.waitFor(4));
  expect(received.sort()).toEqual(['new-1', 'new-2', 'new-3', 'new-4']);
});

test("a neighbour's own change, begun later and ended sooner, takes effect", async () => {
  const [changing, neighbour] = await Promise.all([customer(), customer()]);
  holdTimeouts();
  const commit = await changing.openChange();
  const commitNeighbour = await neighbour.openChange();
  await neighbour.publish('during', 'new');
  await commitNeighbour();

  expect(eventIds(await neighbour.receiver.waitFor(1))).toEqual(['during']);
  await commit();
});
