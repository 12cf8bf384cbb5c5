import type { Clock } from '@hookjet/clock';

/** How long all of a process's partitions together may work before anything else gets to run. */
const STRETCH_MS = 20;

/** Keeps fan-out from holding the event loop, however many partitions are busy. */
export class Pace {
  private startedAt?: number;
  /** Those who wait for it go on in the order that they came. */
  nextStretch = Promise.resolve();

  constructor(private readonly clock: Clock) {}

  /** Begins a stretch if none is going on. */
  mayWork(): boolean {
    const { clock } = this;
    if (this.startedAt !== undefined) return clock.monotonic() - this.startedAt < STRETCH_MS;
    this.startedAt = clock.monotonic();
    this.nextStretch = new Promise((resolve) =>
      clock.soon(() => resolve((this.startedAt = undefined))),
    );
    return true;
  }
}
