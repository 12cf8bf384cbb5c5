import type { UnackedDelivery } from '../intake/unacked-delivery';

/** Scrubbing asks again well within this time, for as long as the queue has an old message. */
const HOLDS_MS = 60_000;
/** A queue that has given no old message for this long is read again from its start. */
const STALLED_MS = 10_000;

/**
 * Scrubbing's request that a queue's old messages be written again, so that NATS drops their files,
 * which also hold erased ones.
 */
export class QueueRenewal {
  private before = 0;
  private askedAt = -Infinity;
  private activeAt = -Infinity;

  /** True if the queue must be read from its start. */
  ask(before: number, now: number): boolean {
    this.before = this.isOn(now) ? Math.max(this.before, before) : before;
    this.askedAt = now;
    if (now - this.activeAt < STALLED_MS) return false;
    this.activeAt = now;
    return true;
  }

  isOn(now: number): boolean {
    return now - this.askedAt < HOLDS_MS;
  }

  covers({ source }: UnackedDelivery, now: number): boolean {
    return (source.sequence ?? Infinity) < this.before && this.isOn(now);
  }

  noteMoved(now: number): void {
    this.activeAt = now;
  }
}
