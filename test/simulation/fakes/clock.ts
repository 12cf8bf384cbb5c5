import { setImmediate } from 'node:timers/promises';
import type { Clock, Timer } from '@hookjet/clock';
import type { Random } from './random';

export const START = Date.UTC(2030, 0, 1);

interface Entry {
  readonly at: number;
  action?: () => void;
}

/** Simulated time. It jumps from one timer to the next, so waiting costs nothing. */
export class Timeline {
  now = START;
  /** The next one last. Those for one moment run in the order that they were set. */
  private readonly entries: Entry[] = [];

  after(ms: number, action: () => void): Timer {
    const entry: Entry = { at: this.now + Math.max(0, Math.ceil(ms)), action };
    this.entries.splice(this.entries.findLastIndex(({ at }) => at > entry.at) + 1, 0, entry);
    return { cancel: () => (entry.action = undefined) };
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** Each timer's promises settle before the next timer runs. */
  async runFor(ms: number): Promise<void> {
    const end = this.now + ms;
    await setImmediate();
    while (this.entries.length > 0 && this.entries.at(-1).at <= end) {
      const { at, action } = this.entries.pop();
      if (!action) continue;
      this.now = at;
      action();
      await new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
    }
    this.now = end;
  }
}

/** One process's clock. All that reaches the process comes through it, so it can kill or freeze it. */
export class ProcessClock implements Clock {
  readonly random: () => number;
  isDead = false;
  /** When it last came, or will come, out of a freeze. */
  thawsAt = 0;

  constructor(
    private readonly timeline: Timeline,
    random: Random,
  ) {
    this.random = random.next;
  }

  now(): number {
    return this.timeline.now;
  }

  monotonic(): number {
    return this.timeline.now - START;
  }

  busyTime(): number {
    return 0;
  }

  after(ms: number, action: () => void): Timer {
    const run = () => {
      const frozenFor = this.thawsAt - this.timeline.now;
      if (frozenFor > 0) timer = this.timeline.after(frozenFor, run);
      else if (!this.isDead) action();
    };
    // Like Node, it takes a timer of no time for one of a millisecond.
    let timer = this.timeline.after(Math.max(1, ms), run);
    return { cancel: () => timer.cancel() };
  }

  soon(action: () => void): void {
    this.timeline.after(0, () => this.isDead || action());
  }
}
