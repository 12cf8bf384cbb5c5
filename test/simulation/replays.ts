import { firstStampAt } from '@hookjet/records';
import { WORKSPACES } from './customers';
import { Random } from './fakes/random';
import { type FakeJob, FakeWorker, LaggingLog } from './fakes/worker';
import type { World } from './world';

/** Customers ask for replays until `end`, and a worker runs them. It draws on chance of its own. */
export async function runReplays(world: World, seed: number, end: number): Promise<void> {
  const random = new Random(~seed);
  if (!random.chance(0.4)) return;
  void keepWorkerRunning(world, random, end);
  for (;;) {
    await world.timeline.sleep(random.between(3000, 12_000));
    if (world.timeline.now >= end) return;
    const job = start(world, random);
    if (job && random.chance(0.5))
      world.replays.push({ ...job, id: world.newStamp(), sent: new Map() });
    if (job && random.chance(0.15))
      world.timeline.after(random.between(0, 3000), () => cancel(world, job));
  }
}

function start(world: World, random: Random): FakeJob | undefined {
  const { database, timeline, log } = world;
  const owner = random.pick(WORKSPACES);
  // The newest has missed the most.
  const endpoints = [...database.latest(owner).endpoints.values()];
  const { uid, active, enabledRevision } = random.pick([...endpoints, ...endpoints.slice(-1)]);
  if (!active || !database.isUp) return undefined;
  const only = random.pick(['missing', 'missing', 'all'] as const);
  const eventTypes = random.pick([undefined, undefined, ['order.*']]);
  const routed = [...log.events.values()].filter(({ outcome }) => outcome === 'routed');
  const job = {
    ...{ id: world.newStamp(), kind: 'replay', owner, endpoint: uid, state: 'running', done: 0 },
    selection: { workspaces: [owner], before: firstStampAt(timeline.now), eventTypes },
    cursor: { only, withholdsPersonal: false, enabledRevision, counting: { total: 0 } },
    ...{ only, startedAt: timeline.now, sent: new Map(), isClosed: false },
    routed: new Set(routed.map(({ acceptance }) => acceptance)),
  } as unknown as FakeJob;
  world.replays.push(job);
  world.tell(`endpoint ${uid} asks for a replay of ${only} ${eventTypes ?? 'events'}`);
  return job;
}

function cancel(world: World, job: FakeJob): void {
  if (job.state !== 'running') return;
  job.state = 'cancelled';
  world.tell(`a replay to endpoint ${job.endpoint} is cancelled`);
}

async function keepWorkerRunning(world: World, random: Random, end: number): Promise<void> {
  const log = new LaggingLog(world, random.pick([20, 300, 1500]));
  for (let worker = new FakeWorker(world, random, log); ;) {
    await world.timeline.sleep(random.between(200, 2000));
    const isRestarted = world.timeline.now < end && random.chance(0.05);
    if (!worker.clock.isDead && !isRestarted) continue;
    world.tell(worker.clock.isDead ? 'the worker has crashed' : 'the worker is restarted');
    worker.isStopping = true;
    // One that is about to crash never ends its step.
    await Promise.race([worker.stopped, world.timeline.sleep(3000)]);
    worker.clock.isDead = true;
    world.workerStarts.push(world.timeline.now);
    worker = new FakeWorker(world, random, log);
  }
}
