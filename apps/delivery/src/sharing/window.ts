import type { Clock } from '@hookjet/clock';
import { Budget, type Share } from '@hookjet/shares';

/** The deliveries of one workspace that entered the window during one tick. */
export interface Cohort {
  readonly share: Share;
  /** Set if they count against the shared subject's share, and not their workspace's. */
  readonly borrower?: { borrowed: number };
  readonly tick: number;
  readonly bornAt: number;
  /** By `costOf`. */
  cost: number;
  isInWindow: boolean;
}

const TICK_MS = 10;
/** Above this share of time at work, an unanswered delivery is waiting for us, not its endpoint. */
const BUSY = 0.8;
const IN_WINDOW_WHILE_BUSY_MS = 1000;
/** Small enough for turns to be short, large enough for taking turns to cost little. */
const QUANTUM = 16;
/** Of starting attempts. Their answers take several times as long, and an event needs many turns of the loop. */
const STRETCH_MS = 5;

/**
 * The deliveries that the process is working on. Each needs a place here before it is sent, so a
 * workspace's share of the window is its share of the sending. A delivery leaves when it is answered,
 * or once it is clear that it waits for a slow endpoint.
 */
export class Window {
  readonly budget: Budget;
  private cohorts: Cohort[] = [];
  private tick = 0;
  private ticking = false;

  constructor(
    private readonly clock: Clock,
    limit: number,
  ) {
    this.budget = new Budget({
      limit,
      quantum: QUANTUM,
      soon: (action) => clock.soon(action),
      stretch: { ms: STRETCH_MS, now: () => clock.monotonic() },
    });
  }

  /** `last` is the cohort that the caller was last given for this share. */
  enter(cost: number, share: Share, last?: Cohort, borrower?: Cohort['borrower']): Cohort {
    const cohort = last?.tick === this.tick ? last : this.newCohort(share, borrower);
    this.add(cohort, cost);
    return cohort;
  }

  leave(cost: number, cohort: Cohort): void {
    if (!cohort.isInWindow) return;
    cohort.cost -= cost;
    cohort.share.giveBack(cost);
    if (cohort.borrower) cohort.borrower.borrowed -= cost;
  }

  private add(cohort: Cohort, cost: number): void {
    cohort.cost += cost;
    cohort.share.take(cost);
    if (cohort.borrower) cohort.borrower.borrowed += cost;
  }

  private newCohort(share: Share, borrower: Cohort['borrower']): Cohort {
    const { tick, clock } = this;
    const cohort = { share, borrower, tick, bornAt: clock.now(), cost: 0, isInWindow: true };
    this.cohorts.push(cohort);
    if (!this.ticking) this.scheduleTick();
    return cohort;
  }

  private scheduleTick(): void {
    const { clock } = this;
    const [startedAt, busyBefore] = [clock.monotonic(), clock.busyTime()];
    this.ticking = true;
    clock.after(TICK_MS, () => {
      this.ticking = false;
      this.tick++;
      this.age(clock.busyTime() - busyBefore > BUSY * (clock.monotonic() - startedAt));
      if (this.cohorts.length > 0) this.scheduleTick();
    });
  }

  private age(busy: boolean): void {
    const oldest = this.clock.now() - (busy ? IN_WINDOW_WHILE_BUSY_MS : TICK_MS);
    for (const cohort of this.cohorts) {
      if (cohort.cost > 0 && cohort.bornAt > oldest) continue;
      this.leave(cohort.cost, cohort);
      cohort.isInWindow = false;
    }
    this.cohorts = this.cohorts.filter((cohort) => cohort.isInWindow);
  }
}
