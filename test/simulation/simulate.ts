import type { Fact } from '@hookjet/records';
import { check } from './checks';
import { Customers } from './customers';
import { banSomething, renewQueues } from './bans';
import { CALM_FAULTS, type Cast, HARSH_FAULTS, startReplica } from './faults';
import { retrySomeWaiting } from './hastenings';
import { Provider } from './provider';
import { runReplays } from './replays';
import { when, World } from './world';

/** How long the work that is left may go without a request or a fact. The longest retry is less. */
const PATIENCE_MS = 5 * 60_000;
const STEP_MS = 5000;

export interface Run {
  readonly world: World;
  /** Each names the invariant that it breaks. */
  readonly violations: string[];
}

/** One run: `activeMs` of events, changes and faults, then time for the work to end, then the checks. */
export async function simulate(seed: number, activeMs: number, hasReplays = true): Promise<Run> {
  const world = new World(seed);
  const cast = { world, customers: new Customers(world), provider: new Provider(world) };
  const escaped: unknown[] = [];
  const onRejection = (error: unknown) => escaped.push(error);
  process.on('unhandledRejection', onRejection);
  try {
    react(cast);
    void act(cast, world.timeline.now + activeMs);
    if (hasReplays) void runReplays(world, seed, world.timeline.now + activeMs);
    await world.timeline.runFor(activeMs);
    cast.customers.isMended = true;
    void cast.customers.resumeAll();
    world.tell('the faults end, and the receivers are mended');
    await finish(world);
    // A next owner must find nothing to repeat. It also clears up what a stalled one stored late.
    for (const replica of world.replicas) void replica.stop();
    world.replicas.clear();
    startReplica(world);
    await finish(world);
  } catch (error) {
    escaped.push(error);
  } finally {
    process.off('unhandledRejection', onRejection);
  }
  const uncaught = escaped.map((error: Error) => `8: an error was not caught: ${error.stack}`);
  return { world, violations: [...uncaught, ...check(world)] };
}

async function act(cast: Cast, end: number): Promise<void> {
  const { world, customers, provider } = cast;
  const { random, timeline } = world;
  const repeat = async (least: number, most: number, action: () => unknown) => {
    for (;;) {
      await timeline.sleep(random.between(least, most));
      if (timeline.now >= end) return;
      await action();
    }
  };
  const inflict = (faults: typeof CALM_FAULTS) => {
    const name = random.pick(Object.keys(faults));
    if (world.replicas.size === 0) return undefined;
    world.tell(name);
    return faults[name](cast, random.pick([...world.replicas]));
  };

  for (let left = random.between(1, 3); left > 0; left--) startReplica(world);
  await customers.signUp();
  // The replicas first share out the partitions.
  await timeline.sleep(3000);
  void repeat(0, 700, () => provider.publish(random.chance(0.04) ? 25 : random.between(1, 2)));
  // The first comes before any fault, which would excuse a delay.
  if (world.isCalm && random.chance(0.6)) void provider.runImport();
  if (random.chance(0.2)) void repeat(5000, 25_000, () => provider.runImport());
  void repeat(200, 6000, () => customers.changeSomething());
  void repeat(2000, 15_000, () => provider.retryByHand());
  if (random.chance(0.5)) void repeat(3000, 20_000, () => banSomething(world));
  if (random.chance(0.3)) void repeat(3000, 20_000, () => renewQueues(world));
  if (random.chance(0.4)) void repeat(2000, 15_000, () => retrySomeWaiting(world));
  // A cluster's handovers take seconds, and a wait is promised to be short only for one at a time.
  void repeat(world.broker.clustered ? 5000 : 1500, 7000, () => inflict(CALM_FAULTS));
  if (!world.isCalm) void repeat(500, 7000, () => inflict(HARSH_FAULTS));
}

/** What the worker and the operator do in answer to fan-out and delivery. */
function react({ world, customers, provider }: Cast): void {
  world.onFact = (fact: Fact) => {
    if (fact.kind !== 'updates') return;
    for (const update of fact.endpoints) {
      if (update.change === 'gone' || update.change === 'failing') customers.disable(update);
    }
    for (const { deadReason, delivery } of fact.deliveries) {
      if (deadReason === 'backlog_full') world.reordered.add(delivery.eventId);
    }
  };
  world.broker.onSetAside = ({ data, sequence }) => {
    world.setAside.push(data);
    if (world.planted.some((each) => each.data.equals(data))) return;
    world.retriesOwed++;
    world.timeline.after(7000, () => {
      world.retriesOwed--;
      provider.retrySetAside(data, sequence);
    });
  };
}

/** Runs on until all is quiet and nothing is left to do, or what is left has stopped moving. */
async function finish(world: World): Promise<void> {
  const activity = () => world.facts.length + world.receivers.requests.length;
  for (let quietMs = 0; quietMs < PATIENCE_MS;) {
    const before = activity();
    await world.timeline.runFor(STEP_MS);
    quietMs = activity() === before ? quietMs + STEP_MS : 0;
    if (quietMs > 0 && world.isFinished) return;
  }
}

/** What was done to the run, and each request that came of it. */
export function storyOf({ story, receivers }: World): string[] {
  const requests = receivers.requests.map((request) => {
    const { at, endedAt, eventId, endpoint, attempt, reply } = request;
    const answer = reply.ms > endedAt - at ? 'no answer' : reply.status;
    return `${when(at)}   ${eventId} to ${endpoint}, attempt ${attempt}: ${answer} at ${when(endedAt)}`;
  });
  return [...story, ...requests].sort((a, b) => parseFloat(a) - parseFloat(b));
}
