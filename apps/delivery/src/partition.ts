import type { Lease, LeasedWork, PartitionStreams, Renewal } from '@hookjet/broker';
import { sleep, type Timer } from '@hookjet/clock';
import type { EndpointUid, WorkspaceUid } from '@hookjet/records';
import type { Faults } from '@hookjet/telemetry';
import { DrainNotices } from './handover/drain-notices';
import { Handover } from './handover/handover';
import { Ownership } from './handover/ownership';
import { HalfOpenPacks } from './intake/half-open-packs';
import { PackIntake } from './intake/pack-intake';
import { UnreadableMessages } from './intake/unreadable';
import type { PartitionReport } from './metrics/backlog-gauges';
import type { AttemptRates, WorkspacesReport } from './metrics/busiest-workspaces';
import type { DeliveryMetrics } from './metrics/delivery-metrics';
import type { DeliveryLimits, DeliveryPorts } from './ports';
import { AckGroups } from './recording/ack-groups';
import { EndpointHealth } from './recording/endpoint-health';
import { FactWriter, type GatherTimer } from './recording/fact-writer';
import { LastStarts } from './recording/last-starts';
import { QueueLedger } from './recording/queue-ledger';
import { QueuedBytes } from './recording/queued-bytes';
import { RetryRuns } from './recording/retry-runs';
import { SavedMap } from './recording/saved-map';
import { QueueTraffic } from './scheduling/gatherer';
import { Lanes } from './scheduling/lanes';
import type { Rewrites } from './scheduling/queue-rewrite';
import { RateLimits } from './scheduling/rate-limits';
import { RetryPacks } from './scheduling/retry-packs';
import type { RecentAttempts } from './sending/recent-attempts';
import type { RecentSuccesses } from './sending/recent-successes';
import type { Capacity } from './sharing/capacity';
import { WorkspaceShares } from './sharing/workspace-shares';

const RECONCILE_MS = 30_000;
/** How often a new owner looks whether the last one has finished its open attempts. */
const DRAIN_CHECK_MS = 100;

/** What all of a process's partitions share. */
export interface PartitionDependencies extends DeliveryPorts {
  readonly limits: DeliveryLimits;
  readonly capacity: Capacity;
  readonly rates: AttemptRates;
  readonly recent: RecentAttempts;
  readonly successes: RecentSuccesses;
  readonly gatherTimer: GatherTimer;
  readonly metrics: DeliveryMetrics;
  readonly faults: Pick<Faults, 'report'>;
}

/** One partition's delivery, from taking its lease to handing it on. It puts the parts together. */
export class Partition implements LeasedWork, WorkspacesReport {
  private readonly ownership: Ownership;
  private readonly streams: PartitionStreams;
  private readonly facts: FactWriter;
  private readonly health: EndpointHealth;
  private readonly runs: RetryRuns;
  private readonly starts: LastStarts;
  private readonly rewrites: Rewrites;
  private readonly queued: QueuedBytes;
  private readonly ledger: QueueLedger;
  private readonly notices: DrainNotices;
  private readonly lanes: Lanes;
  private readonly packs: PackIntake;
  private hasTakenOver = false;
  private handover?: Handover;
  private reconciler?: Timer;
  private unsubscribe?: () => void;

  constructor(
    number: number,
    lease: Lease,
    private readonly uses: PartitionDependencies,
  ) {
    const { clock, settings, limits, metrics, faults } = uses;
    const ownership = (this.ownership = new Ownership(lease, clock));
    this.streams = uses.streams.of(number, ownership);
    const { dispatch, queues, state, setAside, storage, connection } = this.streams;
    const shares = new WorkspaceShares(uses.capacity);
    const unreadable = new UnreadableMessages(setAside, clock, faults);
    this.facts = new FactWriter(this.streams.facts, connection, clock, uses.gatherTimer);
    this.health = new EndpointHealth(state, this.facts, settings, clock);
    this.runs = new RetryRuns(state);
    this.starts = new LastStarts(state, clock);
    this.rewrites = new SavedMap(state.table('rewrites'));
    this.queued = new QueuedBytes(state, storage);
    this.ledger = new QueueLedger(state, connection, clock);
    this.notices = new DrainNotices(state, lease.epoch, clock);
    this.lanes = new Lanes({
      ...uses,
      lease: ownership,
      queues,
      connection,
      queued: this.queued,
      ledger: this.ledger,
      traffic: new QueueTraffic(clock, limits.busyAbove),
      retryPacks: new RetryPacks({ dispatch, connection, clock, limits }),
      acks: new AckGroups(),
      shares,
      unreadable,
      facts: this.facts,
      health: this.health,
      runs: this.runs,
      rewrites: this.rewrites,
      draining: this.notices,
      rateLimits: new RateLimits(metrics.rateLimited, clock, this.starts),
    });
    this.packs = new PackIntake({
      ...uses,
      dispatch,
      connection,
      halfOpen: new HalfOpenPacks(state),
      unreadable,
      shares,
      laneOf: (delivery) => this.lanes.of(delivery),
    });
    this.takeOver().catch((error: unknown) => {
      faults.report(error, 'a partition could not be taken over', { partition: number });
    });
  }

  report(): PartitionReport {
    const now = this.uses.clock.now();
    return {
      lanes: this.lanes.all.map((lane) => lane.report(now)),
      paused: this.health.pausedCount,
      dispatchLagMs: this.packs.lagMs(now),
    };
  }

  *backlogs(): Iterable<[WorkspaceUid, number]> {
    for (const { address, queue } of this.lanes.all) yield [address.workspace, queue.backlog];
    yield* this.packs.backlogs();
  }

  queuedBytes(): Map<WorkspaceUid, number> {
    return this.lanes.queuedBytes();
  }

  renew(renewal: Renewal): void {
    this.lanes.renew(renewal);
  }

  stop(): Promise<void> {
    const { ownership, notices, facts, health, runs, starts, ledger, packs } = this;
    const { clock, limits } = this.uses;
    this.reconciler?.cancel();
    this.unsubscribe?.();
    packs.stop();
    this.streams.storage.waiveShares();
    this.lanes.stop();
    const lanes = this.lanes.all;
    this.handover = new Handover(lanes, {
      clock,
      ownership,
      notices,
      stopTimeout: limits.stopTimeout,
      flush: () =>
        Promise.all([health.flush(), runs.flush(), starts.flush(), ledger.flush()]).then(() =>
          facts.flushed(),
        ),
    });
    return this.handover.leave(
      () => Promise.all([packs.close(), ...lanes.map(({ queue }) => queue.close())]),
      () =>
        Promise.all([
          packs.saveProgress(),
          this.hasTakenOver && ledger.close(),
          this.hasTakenOver && this.queued.report(this.queuedBytes()),
        ]),
    );
  }

  async drain(): Promise<void> {
    await this.handover?.drain();
    this.lanes.clear();
  }

  /** The notices come first: all that a former owner wrote for any other endpoint is stored by then. */
  private async takeOver(): Promise<void> {
    const { queues, connection } = this.streams;
    await this.notices.load();
    const left = queues.takeOver();
    const [sizes] = await Promise.all([
      left,
      this.ledger.takeOver(left, this.notices),
      this.health.load(),
      this.runs.load(),
      this.starts.load(),
      this.rewrites.load(),
      this.queued.load(),
    ]);
    if (this.handover) return;
    this.hasTakenOver = true;
    this.queued.inherit(sizes);
    for (const size of sizes) this.lanes.of(size).queue.learn(size);
    this.lanes.sweep();
    this.unsubscribe = connection.onReconnect(() => void this.reconcile());
    this.scheduleReconciling();
    await Promise.all([this.packs.start(), this.awaitFormerOwners()]);
  }

  private async awaitFormerOwners(): Promise<void> {
    const { clock, faults } = this.uses;
    const takeOver = async (freed: ReadonlySet<EndpointUid>): Promise<void> => {
      const each = [...freed].flatMap((uid) => [this.health.reload(uid), this.ledger.reload(uid)]);
      await Promise.all([...each, this.runs.reload(freed)]);
    };
    while (!this.notices.isEmpty) {
      await sleep(clock, DRAIN_CHECK_MS);
      if (this.handover) return;
      await this.notices.refresh(takeOver).catch((error: unknown) => {
        faults.report(error, "the last owner's endpoints still wait");
      });
    }
  }

  private scheduleReconciling(): void {
    this.reconciler = this.uses.clock.after(RECONCILE_MS, () => {
      this.scheduleReconciling();
      void this.reconcile();
    });
  }

  /** The stream's subjects are the truth about what is queued, whatever a consumer has said. */
  private async reconcile(): Promise<void> {
    const { clock, faults } = this.uses;
    try {
      const sizes = await this.streams.queues.sizes();
      if (this.handover) return;
      for (const size of sizes) this.lanes.of(size).queue.learn(size);
      this.runs.prune((endpoint) => this.lanes.hasWork(endpoint), clock.now());
      this.starts.prune();
      await Promise.all([this.packs.reconcile(), this.health.prune()]);
    } catch (error) {
      // The next round makes up for this one.
      faults.report(error, 'the queues were not checked');
    }
  }
}
