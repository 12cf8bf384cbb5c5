import { setTimeout as sleep } from 'node:timers/promises';
import type { BrokerUnavailable } from './errors';

const PAUSE_MS = 25;
/** Well inside the time that producers allow for an answer. */
const LONGEST_WAIT_MS = 5000;
/** What was finished a moment ago is known to be history only once its readers have said so. */
const FIRST_REFUSAL = { waitsMs: 2500, isFirstAfterMs: 10_000 };

export interface WaitingWrite<Result> {
  /** `soon`: it would fit if finished history were gone. */
  fits(): 'now' | 'soon' | 'no';
  start(): Promise<Result>;
}

/** New work that waits for room before it is refused. It goes in the order that it came in. */
export class WaitingWrites {
  /** Each is true once it has been started or refused. */
  private waiting: (() => boolean)[] = [];
  private refusedAt = 0;

  /** `look` takes a new reading of the storage. */
  constructor(
    private readonly look: () => Promise<void>,
    private readonly refusal: () => BrokerUnavailable,
  ) {}

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  add<Result>(write: WaitingWrite<Result>): Promise<Result> {
    const cameAt = Date.now();
    return new Promise((resolve, reject) => {
      const settle = (): boolean => {
        const fits = write.fits();
        if (fits !== 'now' && Date.now() - cameAt < this.patience(fits)) return false;
        if (fits !== 'now') this.refusedAt = Date.now();
        if (fits === 'now') resolve(write.start());
        else reject(this.refusal());
        return true;
      };
      if (this.waiting.push(settle) === 1) void this.serve();
    });
  }

  private patience(fits: 'soon' | 'no'): number {
    if (fits === 'soon') return LONGEST_WAIT_MS;
    return Date.now() - this.refusedAt > FIRST_REFUSAL.isFirstAfterMs ? FIRST_REFUSAL.waitsMs : 0;
  }

  private async serve(): Promise<void> {
    for (;;) {
      await this.look();
      const first = this.waiting.findIndex((settle) => !settle());
      this.waiting = first < 0 ? [] : this.waiting.slice(first);
      if (this.isEmpty) return;
      await sleep(PAUSE_MS);
    }
  }
}
