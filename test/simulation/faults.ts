import { encodeFrame, FORMAT_VERSION } from '@hookjet/records';
import { type Customers, IMPORTERS, witnessOf, WORKSPACES } from './customers';
import type { Provider } from './provider';
import { Replica } from './replica';
import type { World } from './world';

export interface Cast {
  readonly world: World;
  readonly customers: Customers;
  readonly provider: Provider;
}

type Fault = (cast: Cast, victim: Replica) => Promise<void> | void;

export function startReplica(world: World): void {
  world.replicas.add(new Replica(world));
}

/** Sets a field for some seconds. */
async function forAWhile<Target>(
  { random, timeline }: World,
  target: Target,
  fields: Partial<Target>,
): Promise<void> {
  const before = Object.fromEntries(Object.keys(fields).map((key) => [key, target[key]]));
  Object.assign(target, fields);
  await timeline.sleep(random.between(500, 6000));
  Object.assign(target, before);
}

function plant(world: World, data: Buffer, kind: 'bad' | 'newer'): void {
  const { random, broker } = world;
  const workspace = random.pick(WORKSPACES);
  const partition = broker.partitionOf(workspace);
  const queue = partition.queue({ workspace, endpoint: witnessOf(workspace) });
  random.pick([partition.events, partition.dispatch, partition.retries, queue]).append(data);
  world.planted.push({ data, kind });
}

/** What must cause no duplicate, and delay no healthy endpoint. */
export const CALM_FAULTS: Record<string, Fault> = {
  async 'a rolling restart'({ world }, victim) {
    startReplica(world);
    await world.timeline.sleep(world.broker.clustered ? 6000 : 1500);
    world.replicas.delete(victim);
    await victim.stop();
  },
  async 'a clean stop just after a change'({ world, customers, provider }, victim) {
    if (world.replicas.size < 2) return startReplica(world);
    const workspace = world.random.pick(WORKSPACES);
    customers.changeSomething(workspace);
    await world.timeline.sleep(40);
    world.replicas.delete(victim);
    world.timeline.after(100, () => provider.publish(3, workspace));
    await victim.stop();
  },
  async 'a clean stop during a flood'({ world, provider }, victim) {
    if (world.replicas.size < 2) return startReplica(world);
    provider.flood(world.random.pick(IMPORTERS), 1);
    await world.timeline.sleep(world.random.between(30, 120));
    world.replicas.delete(victim);
    await victim.stop();
  },
  async 'Postgres is away'({ world }) {
    const from = world.timeline.now;
    await forAWhile(world, world.database, { isUp: false });
    world.outages.push({ from, until: world.timeline.now });
  },
  async 'a workspace has used up its storage'({ world }) {
    const [from, workspace] = [world.timeline.now, world.random.pick(WORKSPACES)];
    await forAWhile(world, world.broker, { fullFor: workspace });
    world.outages.push({ from, until: world.timeline.now, workspace });
  },
  'a damaged message'({ world }) {
    plant(world, Buffer.from(`damaged at ${world.timeline.now}`), 'bad');
  },
  "a later release's message"({ world }) {
    const frame = encodeFrame({ kind: 'new', at: world.timeline.now });
    frame[0] = FORMAT_VERSION + 1;
    plant(world, frame, 'newer');
  },
};

export const HARSH_FAULTS: Record<string, Fault> = {
  async 'a crash'({ world }, victim) {
    world.replicas.delete(victim);
    victim.crash();
    await world.timeline.sleep(world.random.between(0, 5000));
    startReplica(world);
  },
  async 'a crash during a handover'({ world, provider }, victim) {
    const { random, timeline, broker } = world;
    // So that attempts are open, and their packs not yet acked.
    for (const workspace of WORKSPACES) provider.publish(1, workspace);
    await timeline.sleep(100);
    broker.slowWrites.queues = random.pick([0, 1500, 1500]);
    world.replicas.delete(victim);
    void victim.stop();
    await timeline.sleep(random.between(1, random.pick([1500, 1500, 4000])));
    victim.crash();
    broker.slowWrites.queues = 0;
    startReplica(world);
  },
  async 'a crash while one stream is slow'({ world }, victim) {
    const { random, timeline, broker } = world;
    const stream = random.pick(['dispatch', 'queues', 'queues', 'facts']);
    broker.slowWrites[stream] = 1500;
    await timeline.sleep(random.between(200, 2000));
    world.replicas.delete(victim);
    victim.crash();
    broker.slowWrites[stream] = 0;
    startReplica(world);
  },
  'a freeze'({ world }, victim) {
    victim.freeze(world.random.between(500, 15_000));
  },
  'NATS is away'({ world }) {
    world.broker.goAway(world.random.between(100, 14_000));
  },
  'NATS stalls': ({ world }) => forAWhile(world, world.broker, { stalls: 0.05 }),
  'NATS loses acks': ({ world }) => forAWhile(world, world.broker, { losesAcks: 0.3 }),
  'sending throws'({ world }, victim) {
    const brokenEndpoint = world.random.pick([...world.receivers.behaviours.keys()]);
    return forAWhile(world, victim, { brokenEndpoint });
  },
  'the settings throw': ({ world }, victim) =>
    forAWhile(world, victim.settings, { broken: world.random.pick(WORKSPACES) }),
};
