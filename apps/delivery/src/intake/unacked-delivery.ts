import type { Bans, EventTraits, Finding } from '@hookjet/policy';
import type { PendingDelivery, Progress } from '@hookjet/records';
import type { Cohort } from '../sharing/window';

/** The message that a delivery came in: a pack, or a message of its endpoint's queue. */
export interface Source {
  readonly isQueued: boolean;
  /** Its place in the endpoint's queue. */
  readonly sequence?: number;
  /**
   * Only `Recorder` calls this. A message goes when the last of its deliveries has.
   * It returns a promise if the message has no consumer left, and must be deleted instead.
   */
  ack(): void | Promise<void>;
  /** In place of `ack`, for a queued one with no consumer left. True if its message must be deleted. */
  finish?(): boolean;
  /** Hands a queued message back to the broker until then. */
  defer?(until: number): void;
}

/** A pending delivery in memory, whose message is still in its stream. */
export class UnackedDelivery implements PendingDelivery {
  readonly delivery: PendingDelivery['delivery'];
  readonly revision: number;
  body: Buffer;
  readonly traceparent?: string;
  progress: Progress;
  manual?: boolean;
  readonly once?: boolean;
  /** Its place in the `Window`. */
  cohort?: Cohort;
  /** What Postgres said of its event, and under which bans. */
  finding?: Finding & { readonly bans: Bans };
  inDoubtSince?: number;
  /** What the log said of its event, for the endpoint's hastenings up to `asOf`. */
  hasteningLookup?: { asOf: number; traits?: EventTraits; askAgainAt: number };
  /** For `Recorder`, which counts the deliveries in memory. */
  stage: 'taken' | 'detached' | 'gone' = 'taken';

  constructor(
    pending: PendingDelivery,
    public source: Source,
    private readonly arrivedAt: number,
  ) {
    this.delivery = pending.delivery;
    this.revision = pending.revision;
    this.body = pending.body;
    this.traceparent = pending.traceparent;
    this.progress = pending.progress;
    this.manual = pending.manual;
    this.once = pending.once;
  }

  get sequence(): number | undefined {
    return this.source.sequence;
  }

  get isQueued(): boolean {
    return this.source.isQueued;
  }

  /** A retry that came early waits for its turn only once it is due. */
  get waitsSince(): number {
    return Math.max(this.arrivedAt, this.progress.dueAt ?? 0);
  }
}
