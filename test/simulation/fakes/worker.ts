import { sleep } from '@hookjet/clock';
import {
  Fold,
  type LoggedEvent,
  type OpenJob,
  type ReplayCursor,
  ReplayWalk,
} from '@hookjet/delivery-log';
import { Outage } from '@hookjet/errors';
import { selectorOf } from '@hookjet/policy';
import { encodePack, type Pack, type Stamp, type WorkspaceUid } from '@hookjet/records';
import { Replay } from '../../../apps/worker/src/jobs/replay';
import { Feeds } from '../../../apps/worker/src/recovery/feeds';
import type { World } from '../world';
import { ProcessClock } from './clock';
import type { Random } from './random';

/** A row of the jobs' table, and what the checks need beside it. */
export type FakeJob = { -readonly [Name in keyof OpenJob]: OpenJob<ReplayCursor>[Name] } & {
  readonly only: ReplayCursor['only'];
  readonly startedAt: number;
  /** The events that the log had as routed by then. */
  readonly routed: Set<Stamp>;
  /** Each delivery that it has put in DISPATCH, by its stamp. */
  readonly sent: Map<Stamp, { event: Stamp; at: number }>;
  isClosed: boolean;
};

/** The log as Postgres has it, some way behind the facts. */
export class LaggingLog {
  private readonly fold = new Fold();
  private read = 0;

  constructor(
    private readonly world: World,
    private readonly lagMs: number,
  ) {}

  get now(): Fold {
    const { facts, timeline } = this.world;
    for (; facts[this.read]?.at <= timeline.now - this.lagMs; this.read++) {
      this.fold.add(facts[this.read].fact, true, facts[this.read].at);
    }
    return this.fold;
  }

  has(facts: number): boolean {
    return this.now && this.read >= facts;
  }
}

/** One worker process. It runs the real replay, its walk and its pacing, on fake tables. */
export class FakeWorker {
  readonly clock: ProcessClock;
  isStopping = false;
  readonly stopped: Promise<void>;
  private current?: FakeJob;

  constructor(
    private readonly world: World,
    private readonly random: Random,
    private readonly log: LaggingLog,
  ) {
    this.clock = new ProcessClock(world.timeline, random);
    this.stopped = this.run(this.replay());
  }

  /** Like the job runner. */
  private async run(replay: Replay): Promise<void> {
    const { replays, reported } = this.world;
    const waits = new Map<FakeJob, { notBefore: number }>();
    for (let pause = 25; !this.isStopping; pause = Math.min(1000, pause * 1.5)) {
      for (const job of replays.filter(({ isClosed }) => !isClosed)) {
        if (!waits.has(job)) waits.set(job, { notBefore: 0 });
        this.current = job;
        const hasMoved = await replay.step({ ...job }, waits.get(job)).catch((error) => {
          if (!(error instanceof Outage)) reported.push({ error, consequence: 'A job is held up' });
        });
        if (hasMoved) pause = 1;
      }
      await sleep(this.clock, pause);
    }
  }

  /** A call may fail before it has its effect, and the process may die before or after. */
  private async call<Result>(server: { isUp: boolean }, effect: () => Result): Promise<Result> {
    await sleep(this.clock, this.random.between(1, 4));
    if (!server.isUp) throw new Outage('the server is away');
    const result = effect();
    await sleep(this.clock, 1);
    return result;
  }

  private replay(): Replay {
    const { world, clock, log } = this;
    const { database, broker, replays } = world;
    const query = <Result>(effect: () => Result) => this.call(database, effect);
    const row = ({ id }: OpenJob) => replays.find((each) => each.id === id);
    const arrivals = {
      watch() {
        const { length } = world.facts;
        return () => query(() => log.has(length));
      },
    };
    const feeds = new Feeds({
      clock,
      arrivals,
      backlogMaxBytes: world.limits.backlogMaxBytes,
      queues: {
        lengthOf: ({ workspace, endpoint }) =>
          this.call(broker, () => broker.partitionOf(workspace).lengthOf(endpoint)),
      },
      firstAttempts: {
        of: ({ endpoint }, stamps) =>
          query(() => {
            const rows = stamps.flatMap(
              (stamp) => log.now.deliveries.get(stamp + endpoint.uid) ?? [],
            );
            const startOf = (attempts: string) =>
              attempts ? Number(attempts.split(',')[1]) : null;
            return new Map(
              rows.map(({ delivery, state, attempts }) => [
                delivery.stamp,
                { state, startedAt: startOf(attempts) },
              ]),
            );
          }),
      },
    });
    const walk = new ReplayWalk({
      clock,
      connection: { maxMessageBytes: 2 ** 20 },
      log: {
        events: (target, range, limit) =>
          query(() => ({ events: this.events(target, range).slice(0, limit) })),
        contents: (_, stamps) =>
          query(() => {
            const events = [...world.published.values()].map(({ event }) => event);
            const wanted = events.filter(({ head }) => stamps.includes(head.acceptance));
            return new Map(wanted.map(({ head, ...content }) => [head.acceptance, content]));
          }),
        broughtAlong: undefined,
      },
    });
    return new Replay({
      ...{ clock, walk, feeds, arrivals },
      newStamp: () => world.newStamp(),
      settings: { sharedRevision: 0, latest: (uid) => query(() => database.latest(uid)) },
      backfills: { isDoneFor: () => query(() => true) },
      dispatch: { send: (pack, workspace) => this.send(pack, workspace) },
      log: {
        hasRecoveryPlans: async () => false,
        packed: (_, stamps) =>
          query(() => {
            const packed = log.now.packed.map(({ delivery }) => delivery.stamp);
            return new Set(stamps.filter((stamp) => packed.includes(stamp)));
          }),
      },
      jobs: {
        open: (owner) =>
          query(() =>
            replays
              .filter((job) => job.owner === owner && !job.isClosed)
              .map((job) => ({ ...job })),
          ),
        setTotal: (job, total) => query(() => void (row(job).total = total)),
        move: (job, cursor, { done = 0 } = {}) =>
          query(() => {
            if (JSON.stringify(row(job).cursor) !== JSON.stringify(job.cursor)) return false;
            Object.assign(row(job), {
              cursor: JSON.parse(JSON.stringify(cursor)),
              done: job.done + done,
            });
            return true;
          }),
        fail: (job, reason) =>
          query(() => {
            if (row(job).state === 'running') Object.assign(row(job), { state: 'failed', reason });
          }),
        close: (job) =>
          query(() => {
            const state = row(job).state === 'running' ? 'completed' : row(job).state;
            Object.assign(row(job), { state, isClosed: true, endedAt: clock.now() });
          }),
      },
    });
  }

  /** What `ReplayLog` asks in SQL. */
  private events(
    { workspace, endpoint },
    { selection, after = '', among = undefined },
  ): LoggedEvent[] {
    const { events, deliveries } = this.log.now;
    const selects = selectorOf(selection);
    const own = new Map(among);
    const standing = [...deliveries.values()]
      .filter(
        ({ delivery, state }) =>
          delivery.endpoint === endpoint.uid && !/dead|cancelled/.test(state),
      )
      .filter(({ delivery }) => own.get(delivery.acceptance) !== delivery.stamp)
      .map(({ delivery }) => delivery.acceptance);
    return [...events.values()]
      .filter((event) => event.workspace === workspace.uid && event.acceptance > after)
      .filter(
        ({ acceptance, id, type }) =>
          (!among || own.has(acceptance)) && selects({ acceptance, eventId: id, eventType: type }),
      )
      .sort((a, b) => (a.acceptance < b.acceptance ? -1 : 1))
      .map((head) => ({
        head,
        outcome: head.outcome,
        isSendable: !this.world.database.listed.get(workspace.uid)?.has(head.acceptance),
        isCovered: standing.includes(head.acceptance),
        bytes: 100,
      }));
  }

  /** The work first, and then the fact. In a harsh run the process often dies near here. */
  private async send(pack: Pack, workspace: WorkspaceUid) {
    const { broker, isCalm, timeline } = this.world;
    const partition = broker.partitionOf(workspace);
    const frame = encodePack(pack);
    const { sent } = this.current;
    if (!isCalm && this.random.chance(0.15)) {
      timeline.after(this.random.between(0, 12), () => (this.clock.isDead = true));
    }
    await this.call(broker, () => {
      broker.onPack(frame);
      partition.packsOf(workspace).append(frame);
      for (const listener of partition.ownPackListeners) listener(workspace);
      for (const { delivery } of pack.deliveries) {
        if (!sent.has(delivery.stamp))
          sent.set(delivery.stamp, { event: delivery.acceptance, at: timeline.now });
      }
    });
    await this.call(broker, () => broker.onFact(frame));
    return { partition: 0, sequence: 0 };
  }
}
