import assert from 'node:assert';
import type { Lease } from '@hookjet/broker';
import type { NextStep } from '@hookjet/policy';
import type { Attempt, DeadReason, PendingDelivery, Progress } from '@hookjet/records';
import type { Faults } from '@hookjet/telemetry';
import type { Source, UnackedDelivery } from '../intake/unacked-delivery';
import type { DeliveryMetrics } from '../metrics/delivery-metrics';
import type { WorkspaceShare } from '../sharing/workspace-share';
import type { Acker, AckGroups } from './ack-groups';
import type { FactWriter } from './fact-writer';
import type { RetryRuns } from './retry-runs';

/** Resolves once a delivery's next record is stored. It rejects only if the lease ends first. */
export type Stored = Promise<unknown>;

/** `needs_no_room` is for one whose present message is about to go: a full broker still takes it. */
export type WriteKind = 'plain' | 'in_order' | 'needs_no_room';

export interface QueueWriter {
  /** Under the cap on one endpoint's backlog. */
  hasRoomFor(bytes: number): boolean;
  /** Its message may be shared. */
  add(pending: PendingDelivery, how: WriteKind): Promise<number>;
  /** Writes a message of just these, which needs no room. */
  copy(deliveries: readonly PendingDelivery[]): Promise<number>;
  remove(sequence: number): Promise<void>;
}

export interface RetryPacker {
  /** Nothing, if the retry is to go to its queue. */
  offer(retry: PendingDelivery, share: WorkspaceShare): Stored | undefined;
}

export interface RecorderDependencies {
  readonly retryPacks: RetryPacker;
  readonly lease: Lease;
  readonly acks: AckGroups;
  readonly facts: FactWriter;
  readonly runs: RetryRuns;
  readonly metrics: DeliveryMetrics;
  readonly faults: Pick<Faults, 'report'>;
}

/** Writes what becomes of one endpoint's deliveries, and then acks their messages. */
export class Recorder implements Acker {
  private inMemory = 0;
  /** How many of those need their consumer no more. */
  private detached = 0;

  constructor(
    private readonly queue: QueueWriter,
    private readonly share: WorkspaceShare,
    private readonly uses: RecorderDependencies,
  ) {}

  /** How many deliveries are in memory. */
  get size(): number {
    return this.inMemory;
  }

  get isEmpty(): boolean {
    return this.inMemory === 0;
  }

  /** Whether an ack is still to come, so that the consumers must stay. */
  get owesAck(): boolean {
    return this.inMemory > this.detached;
  }

  /** Each delivery that is taken leaves by one call of `ackAfter`, `defer` or `abandon`. */
  take(pending: UnackedDelivery): void {
    this.inMemory++;
    pending.body = this.share.hold(pending);
  }

  /** The rule that loses nothing: a message is acked only once the next record is stored. */
  ackAfter(pending: UnackedDelivery, record: Stored): void {
    const forgotten = pending.isQueued && this.uses.runs.forgetHead(pending);
    const stored = forgotten ? Promise.all([record, forgotten]) : record;
    this.uses.acks.after(stored, this, pending);
  }

  defer(pending: UnackedDelivery, until: number): void {
    assert(pending.isQueued, 'only a queued delivery can be deferred');
    this.abandon(pending);
    pending.source.defer?.(until);
  }

  /** Lets go of it. Unless its message has been acked, the next reader gets it again. */
  abandon(pending: UnackedDelivery): void {
    assert(pending.stage !== 'gone', 'a delivery left memory twice');
    this.inMemory--;
    if (pending.stage === 'detached') this.detached--;
    pending.stage = 'gone';
    this.share.leaveWindow(pending);
    this.share.release(pending);
  }

  attempted(pending: UnackedDelivery, attempt: Attempt, next: NextStep): Stored {
    if (next.kind === 'dead') return this.dead(pending, next.reason, attempt);
    if (next.kind === 'succeeded') {
      const { delivery } = pending;
      const attemptCount = attempt.number;
      return this.uses.facts.record({ delivery, state: 'succeeded', attemptCount, attempt });
    }
    if (this.overflows(pending)) return this.dead(pending, 'backlog_full', attempt);
    const { delivery, revision, body, traceparent } = pending;
    const retry = { delivery, revision, body, traceparent, progress: next.progress };
    return Promise.all([
      this.failed(pending, attempt, next.progress),
      pending.isQueued ? this.queue.add(retry, 'needs_no_room') : this.storeRetry(retry),
    ]);
  }

  /** For one that is in no queue. */
  storeRetry(retry: PendingDelivery): Stored {
    const { retryPacks } = this.uses;
    const stored = retryPacks.offer(retry, this.share) ?? this.queue.add(retry, 'plain');
    return this.countUntil(stored, retry);
  }

  /** Its message stays, unacked, at the head of its ordered queue. */
  failedInPlace(pending: UnackedDelivery, attempt: Attempt, progress: Progress): void {
    void this.failed(pending, attempt, progress);
    this.uses.runs.retryInPlace(pending, progress);
  }

  /** Shows in the log that an attempt is open. */
  delivering({ delivery }: UnackedDelivery, attempt: Attempt): void {
    const attemptCount = attempt.number;
    void this.uses.facts.record({ delivery, state: 'delivering', attemptCount, attempt });
  }

  cancelled({ delivery, progress }: PendingDelivery): Stored {
    this.uses.metrics.cancelled.inc();
    const attemptCount = progress.attempt - 1;
    return this.uses.facts.record({ delivery, state: 'cancelled', attemptCount });
  }

  /** Likewise for a queued one that was never taken. Its message may be removed afterwards. */
  cancelledUnread(queued: PendingDelivery): Stored {
    const { runs } = this.uses;
    const progress = runs.progressOf(queued);
    return Promise.all([
      progress && this.cancelled({ ...queued, progress }),
      runs.forgetHead(queued),
    ]);
  }

  dead({ delivery, progress }: UnackedDelivery, deadReason: DeadReason, attempt?: Attempt): Stored {
    this.uses.metrics.dead.inc({ reason: deadReason });
    const attemptCount = attempt?.number ?? progress.attempt - 1;
    return this.uses.facts.record({ delivery, state: 'dead', attemptCount, deadReason, attempt });
  }

  /** Moves a delivery from its pack to the endpoint's queue. */
  queued(pending: UnackedDelivery, inOrder: boolean): Stored {
    if (this.overflows(pending)) return this.dead(pending, 'backlog_full');
    const stored = this.countUntil(
      this.queue.add(pending, inOrder ? 'in_order' : 'plain'),
      pending,
    );
    // A retry that was waiting is ahead of it there, and must not go as well.
    return pending.manual && !inOrder
      ? Promise.all([stored, this.uses.runs.displace(pending)])
      : stored;
  }

  /**
   * Lets an open attempt outlast its consumer. If it came in a pack, a copy in the queue takes the
   * pack's place. In the end that message is removed by its sequence, instead of being acked,
   * unless it has other deliveries left.
   */
  detach(pending: UnackedDelivery): void {
    const { source } = pending;
    const sequence = this.placeInQueue(pending, source);
    const ack = async (): Promise<void> => {
      if (source.finish?.() ?? true) await this.queue.remove(await sequence);
    };
    pending.source = { isQueued: true, ack };
    sequence.then(
      () => {
        if (pending.stage !== 'taken') return;
        pending.stage = 'detached';
        this.detached++;
      },
      // It fails only with the lease, and `ackAfter` hears of that.
      () => undefined,
    );
  }

  /** For `AckGroups` alone, as is `leaveUnacked`. */
  ack(pending: UnackedDelivery): void {
    const removal = this.uses.lease.valid() ? pending.source.ack() : undefined;
    if (!removal) return this.abandon(pending);
    removal.then(
      () => this.abandon(pending),
      (error: unknown) => this.leaveUnacked(pending, error),
    );
  }

  leaveUnacked(pending: UnackedDelivery, error: unknown): void {
    this.uses.faults.report(error, 'a delivery waits for the next owner');
    this.abandon(pending);
  }

  private countUntil(stored: Stored, { body }: PendingDelivery): Stored {
    const { length } = body;
    this.share.unqueuedBytes += length;
    return stored.finally(() => (this.share.unqueuedBytes -= length));
  }

  private async placeInQueue(pending: PendingDelivery, source: Source): Promise<number> {
    if (source.sequence !== undefined) return source.sequence;
    const sequence = await this.queue.copy([pending]);
    if (this.uses.lease.valid()) await source.ack();
    return sequence;
  }

  private failed({ delivery }: UnackedDelivery, attempt: Attempt, next: Progress): Stored {
    const update = { delivery, attempt, attemptCount: attempt.number, nextAttemptAt: next.dueAt };
    return this.uses.facts.record({ ...update, state: 'failed' });
  }

  /** A queued delivery's retry only replaces it, so it is always let in. */
  private overflows(pending: UnackedDelivery): boolean {
    return !pending.isQueued && !this.queue.hasRoomFor(pending.body.length);
  }
}
