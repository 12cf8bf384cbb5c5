import type { Clock } from '@hookjet/clock';

const BUSY_EVENTS_A_SECOND = 1000;
/** The broker answers so fast that few events would meet a write under way. Each partition makes a round dearer. */
const BUSY_INTERVAL_MS = { forEachPartition: 3, most: 12 };

/** Says when rounds start: at once, or in a busy process together and at intervals, so that more share a message. */
export class Pace {
  private readonly due: (() => void)[] = [];
  private nextAt = -Infinity;
  private counted = { since: -Infinity, events: 0 };
  private busyUntil = -Infinity;

  constructor(private readonly clock: Clock) {}

  count(events: number): void {
    const now = this.clock.monotonic();
    if (now - this.counted.since > 1000) this.counted = { since: now, events: 0 };
    this.counted.events += events;
    if (this.counted.events > BUSY_EVENTS_A_SECOND) this.busyUntil = now + 1000;
  }

  whenDue(startRound: () => void): void {
    if (this.due.push(startRound) > 1) return;
    const now = this.clock.monotonic();
    const wait = now < this.busyUntil ? this.nextAt - now : 0;
    // A timer runs before the input that has arrived is read.
    const start = (): void => this.clock.soon(() => this.startAll());
    if (wait > 0) this.clock.after(wait, start);
    else start();
  }

  private startAll(): void {
    const { forEachPartition, most } = BUSY_INTERVAL_MS;
    this.nextAt = this.clock.monotonic() + Math.min(this.due.length * forEachPartition, most);
    for (const startRound of this.due.splice(0)) startRound();
  }
}
