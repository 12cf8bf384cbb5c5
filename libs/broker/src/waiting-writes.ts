import { setTimeout as sleep } from 'node:timers/promises';
import { BrokerUnavailable } from './errors';

const PAUSE_MS = 25;
/** Well inside the time that producers allow for an answer. */
const LONGEST_WAIT_MS = 5000;

export interface WaitingWrite<Result> {
  /** `soon`: it would fit if finished history were gone. */
  fits(): 'now' | 'soon' | 'no';
  start(): Promise<Result>;
}

/** New work that waits for history to give way. It goes in the order that it came in. */
export class WaitingWrites {
  /** Each is true once it has been started or refused. */
  private waiting: (() => boolean)[] = [];

  /** `look` takes a new reading of the storage. */
  constructor(private readonly look: () => Promise<void>) {}

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  add<Result>(write: WaitingWrite<Result>): Promise<Result> {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    return new Promise((resolve, reject) => {
      const settle = (): boolean => {
        const fits = write.fits();
        if (fits === 'soon' && Date.now() < deadline) return false;
        if (fits === 'now') resolve(write.start());
        else reject(new BrokerUnavailable('full', 'the broker is nearly out of storage'));
        return true;
      };
      if (this.waiting.push(settle) === 1) void this.serve();
    });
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
