import { setTimeout as sleep } from 'node:timers/promises';
import type { Lease, QueueAddress, WorkReader } from '@hookjet/broker';
import type { EndpointUid } from '@hookjet/records';
import type { Assignment } from './assignment';
import type { PartitionReport } from './backlog-gauges';
import type { Engine } from './engine';
import { HealthBook } from './health-book';
import { HoldBook } from './hold-book';
import { Lane } from './lane';
import { Pacers } from './pacers';
import { PackIntake } from './pack-intake';
import { RunBook } from './run-book';

const SWEEP_MS = 200;
const RECONCILE_MS = 30_000;
/** A takeover may find thousands of queues, and the broker makes consumers slowly. */
const OPENED_PER_SWEEP = 8;
/** The part of a stop that is kept for recording attempts that had to be cut off. */
const RECORDING_MS = 2000;

/** One partition's delivery, from taking its lease to handing it on. */
export class Partition {
  private readonly assignment: Assignment;
  private readonly lanes = new Map<EndpointUid, Lane>();
  private readonly intake: PackIntake;
  private readonly reconciler = setInterval(() => void this.reconcile(), RECONCILE_MS);
  private readonly unsubscribe: () => void;
  private packs?: WorkReader;
  private sweeper?: NodeJS.Timeout;
  private stopping = false;

  constructor(
    engine: Engine,
    private readonly number: number,
    lease: Lease,
  ) {
    const { state, facts, broker } = engine.streams;
    this.assignment = {
      engine,
      lease,
      health: new HealthBook(state.table('health', number, lease), facts),
      holds: new HoldBook(state.table('holds', number, lease)),
      runs: new RunBook(state.table('runs', number, lease)),
      pacers: new Pacers(engine.metrics.rateLimited),
    };
    this.intake = new PackIntake(
      this.assignment,
      (task) => this.laneOf(task.job.delivery).accept(task),
      () => this.packs?.resume(),
    );
    this.unsubscribe = broker.onConnected(() => void this.reconcile());
    this.takeOver().catch((error: unknown) => {
      engine.faults.report(error, 'a partition could not be taken over', { partition: number });
    });
  }

  report(): PartitionReport {
    const now = Date.now();
    return {
      lanes: [...this.lanes.values()].map((lane) => lane.report(now)),
      paused: this.assignment.health.pausedCount,
      dispatchLagMs: this.intake.lagMs(now),
    };
  }

  /** Leaves nothing both sent and unacked, so that the next owner repeats no request. */
  async stop(): Promise<void> {
    const { engine, health } = this.assignment;
    this.stopping = true;
    clearInterval(this.reconciler);
    this.unsubscribe();
    void this.packs?.stopReading();
    this.intake.clear();
    const lanes = [...this.lanes.values()];
    for (const lane of lanes) lane.stop();

    const settled = (): boolean => lanes.every((lane) => lane.isSettled);
    await this.waitFor(settled, Math.max(0, engine.settings.stopTimeout - RECORDING_MS));
    if (this.assignment.lease.valid()) for (const lane of lanes) lane.interrupt();
    let saved = false;
    await this.waitFor(settled, RECORDING_MS);
    void health.save().then(() => (saved = true));
    await this.waitFor(() => saved, RECORDING_MS);
    clearTimeout(this.sweeper);
    this.lanes.clear();
    await Promise.all([this.packs?.close(), ...lanes.map((lane) => lane.close())]);
  }

  private async takeOver(): Promise<void> {
    const { engine, lease, health, holds, runs } = this.assignment;
    const { broker, queues, dispatch } = engine.streams;
    const [sizes] = await Promise.all([
      broker.persist(() => queues.sizes(this.number), lease.signal),
      broker.persist(() => queues.removeConsumers(this.number, lease), lease.signal),
      health.load(),
      holds.load(),
      runs.load(),
    ]);
    if (this.stopping) return;
    for (const size of sizes) this.laneOf(size).queue.learn(size);
    this.packs = await dispatch.read(this.number, lease, this.intake);
    if (this.stopping) await this.packs.close();
  }

  /** The stream's subjects are the truth about what is queued, whatever a consumer has said. */
  private async reconcile(): Promise<void> {
    if (!this.packs) return;
    const { engine, health, holds, runs } = this.assignment;
    try {
      const sizes = await engine.streams.queues.sizes(this.number);
      if (this.stopping) return;
      for (const size of sizes) this.laneOf(size).queue.learn(size);
      runs.prune((endpoint) => this.lanes.has(endpoint));
      holds.prune(Date.now());
      await health.prune(engine.directory);
    } catch (error) {
      // The next round makes up for this one.
      engine.faults.report(error, 'the queues were not checked');
    }
  }

  private laneOf({ workspace, endpoint }: QueueAddress): Lane {
    let lane = this.lanes.get(endpoint);
    if (!lane) {
      this.lanes.set(endpoint, (lane = new Lane(this.assignment, { workspace, endpoint })));
      this.sweeper ??= setTimeout(() => this.sweep(), SWEEP_MS);
    }
    return lane;
  }

  private sweep(): void {
    const now = Date.now();
    let opened = 0;
    for (const [endpoint, lane] of this.lanes) {
      if (lane.isIdle(now)) this.lanes.delete(endpoint);
      else if (lane.sweep(now, opened < OPENED_PER_SWEEP)) opened++;
    }
    this.assignment.pacers.dropIdle();
    this.sweeper = this.lanes.size > 0 ? setTimeout(() => this.sweep(), SWEEP_MS) : undefined;
  }

  private async waitFor(condition: () => boolean, timeoutMs: number): Promise<void> {
    const deadline = Date.now() + timeoutMs;
    while (!condition() && this.assignment.lease.valid() && Date.now() < deadline) await sleep(10);
  }
}
