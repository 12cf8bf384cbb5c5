import { setMaxListeners } from 'node:events';

/** The right to work on one partition, or to be the only one doing something. */
export interface Lease {
  /** Differs for each taking of the lease. */
  readonly epoch: number;
  /** Aborts once the lease is lost or released. */
  readonly signal: AbortSignal;
  /** False from the moment that, by this process's own clock, someone else might hold it. */
  valid(): boolean;
}

export interface LeasedWork {
  /** Hands over cleanly if the lease is still valid, and at once if it is not. */
  stop(): Promise<void>;
  /** Finishes, once the lease is released, what the next owner was told to leave alone. */
  drain?(): Promise<void>;
}

/** The holder stops this much of the lease's life early, to allow for clocks that drift. */
const SAFETY_SHARE = 0.1;

export class TimedLease implements Lease {
  private readonly ending = new AbortController();
  private validUntil = 0;
  private timer?: NodeJS.Timeout;
  /** Where the latest renewal is stored. */
  sequence = 0;

  constructor(
    readonly epoch: number,
    private readonly ttl: number,
  ) {
    setMaxListeners(0, this.ending.signal);
  }

  get signal(): AbortSignal {
    return this.ending.signal;
  }

  valid(): boolean {
    return performance.now() < this.validUntil;
  }

  /** `sentAt` is from before the write, so the broker's expiry can only be later than ours. */
  extend(sequence: number, sentAt: number): void {
    this.sequence = sequence;
    if (this.signal.aborted) return;
    this.validUntil = sentAt + this.ttl * (1 - SAFETY_SHARE);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.end(), this.validUntil - performance.now());
  }

  end(): void {
    clearTimeout(this.timer);
    this.validUntil = 0;
    this.ending.abort();
  }
}
