import type { Clock, Timer } from '@hookjet/clock';
import type { PendingDelivery } from '@hookjet/records';
import type { Share, Waiter } from '@hookjet/shares';
import type { UnackedDelivery } from '../intake/unacked-delivery';
import { WaitingList } from './waiting-list';

const NEAR_MS = 10_000;
/** Of one endpoint, and the part of its workspace's share of memory, well before that is tight. */
const MOST = { retries: 500, ofShare: 1 / 8 };

const dueAtOf = ({ progress }: PendingDelivery): number => progress.dueAt ?? 0;

export function mayWaitInMemory(retry: PendingDelivery, memory: Share, now: number): boolean {
  return dueAtOf(retry) - now <= NEAR_MS && memory.hasRoom(MOST.ofShare);
}

/** Retries that were read shortly before their time. Keeping them saves a write or a NAK, and a second read. */
export class NearRetries {
  readonly held = new WaitingList();
  private nextAt = Infinity;
  private timer?: Timer;

  constructor(
    private readonly lane: Waiter,
    private readonly arrivals: WaitingList,
    private readonly memory: Share,
    private readonly clock: Clock,
  ) {}

  /** Says whether it took it. */
  takes(retry: UnackedDelivery, now: number): boolean {
    const dueAt = dueAtOf(retry);
    if (this.held.length >= MOST.retries || !mayWaitInMemory(retry, this.memory, now)) return false;
    this.held.push(retry);
    if (dueAt < this.nextAt) this.wakeAt(dueAt);
    return true;
  }

  /** Has the lane look again at those that are due by then. */
  release(by: number): void {
    if (this.held.length === 0 || by < this.nextAt) return;
    for (const due of this.giveUp((each) => dueAtOf(each) <= by)) this.arrivals.push(due);
  }

  giveUp(which: (retry: UnackedDelivery) => boolean): UnackedDelivery[] {
    const retries = this.held.extract(which);
    this.wakeAt(Math.min(...[...this.held].map(dueAtOf)));
    return retries;
  }

  private wakeAt(time: number): void {
    this.timer?.cancel();
    this.nextAt = time;
    if (time === Infinity) return;
    this.timer = this.clock.after(time - this.clock.now(), () => {
      // A timer can fire a moment before the clock shows its time.
      if (this.clock.now() < time) this.wakeAt(time);
      else this.lane.advance();
    });
  }
}
