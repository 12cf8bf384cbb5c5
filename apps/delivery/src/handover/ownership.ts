import { setMaxListeners } from 'node:events';
import type { Lease } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';

/**
 * The right to write for a partition. It is the lease, until a handover: then it lasts a stated
 * time longer, for the endpoints that the next owner has been told to leave alone.
 */
export class Ownership implements Lease {
  readonly epoch: number;
  private readonly ending = new AbortController();
  private extendedUntil?: number;

  constructor(
    private readonly lease: Lease,
    private readonly clock: Clock,
  ) {
    this.epoch = lease.epoch;
    setMaxListeners(0, this.signal);
    lease.signal.addEventListener('abort', () => {
      if (this.extendedUntil === undefined) this.end();
    });
  }

  get signal(): AbortSignal {
    return this.ending.signal;
  }

  valid(): boolean {
    const { extendedUntil } = this;
    return extendedUntil === undefined
      ? this.lease.valid()
      : this.clock.monotonic() < extendedUntil;
  }

  /** `time` is by the monotonic clock. Ownership that has lapsed does not come back. */
  extendUntil(time: number): void {
    if (this.valid()) this.extendedUntil = time;
  }

  end(): void {
    this.extendedUntil = -Infinity;
    this.ending.abort();
  }
}
