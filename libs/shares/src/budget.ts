/** Something that waits for room. */
export interface Waiter {
  advance(): void;
}

export interface BudgetPlan {
  readonly limit: number;
  /** How much one holder may take in a turn, while others wait. */
  readonly quantum?: number;
  /** Runs an action once the present one has ended. */
  readonly soon: (action: () => void) => void;
  /** Where waiters work at once, this keeps their turns from holding the event loop. */
  readonly stretch?: { readonly ms: number; now(): number };
}

/**
 * An amount of something scarce that many holders draw on. A holder may take more only while it
 * has less than is free (the dynamic threshold that network switches use for their buffers). So one
 * alone gets half, any number get equal parts, and there is always room left for a newcomer.
 * Those who wait are served by deficit round robin.
 */
export class Budget {
  used = 0;
  /** The share whose waiters are being called. */
  turn?: Share;
  private line: Share[] = [];
  private isWaking = false;

  constructor(private readonly plan: BudgetPlan) {}

  get free(): number {
    return this.plan.limit - this.used;
  }

  /** A share with more `weight` may hold that many times what is free, and has longer turns. */
  share(weight = 1): Share {
    return new Share(this, weight);
  }

  join(share: Share): void {
    this.line.push(share);
  }

  wakeSoon(): void {
    if (this.isWaking || this.line.length === 0) return;
    this.isWaking = true;
    this.plan.soon(() => {
      this.isWaking = false;
      const { stretch } = this.plan;
      const endsAt = stretch ? stretch.now() + stretch.ms : Infinity;
      while (this.serveRound()) if (stretch && stretch.now() >= endsAt) return this.wakeSoon();
    });
  }

  /** True if some share could go on. Those that got no turn stay at the front. */
  private serveRound(): boolean {
    const { line } = this;
    const served: Share[] = [];
    this.line = [];
    for (const share of line) {
      if (!share.hasRoom()) {
        this.line.push(share);
        continue;
      }
      this.turn = share;
      if (share.serve(this.plan.quantum ?? 1)) served.push(share);
      this.turn = undefined;
    }
    for (const share of served) this.line.push(share);
    return served.some((share) => share.hasRoom());
  }
}

/** One holder's part of a budget. */
export class Share {
  held = 0;
  private readonly waiters = new Set<Waiter>();
  private isInLine = false;
  private credit = 0;

  constructor(
    private readonly budget: Budget,
    private readonly weight: number,
  ) {}

  get isIdle(): boolean {
    return this.held === 0 && !this.isInLine;
  }

  /** With a `part` below 1, whether it is still well short of all that it may hold. */
  hasRoom(part = 1): boolean {
    return this.held < this.budget.free * this.weight * part;
  }

  /** Whether `waiter` may take some now. If not, its `advance` is called when its turn comes. */
  mayTake(waiter: Waiter): boolean {
    const isFirst = this.budget.turn === this ? this.credit > 0 : !this.isInLine;
    if (isFirst && this.hasRoom()) return true;
    this.waiters.add(waiter);
    if (!this.isInLine) this.budget.join(this);
    this.isInLine = true;
    return false;
  }

  take(amount: number): void {
    this.held += amount;
    this.budget.used += amount;
    if (this.budget.turn === this) this.credit -= amount;
  }

  giveBack(amount: number): void {
    this.held -= amount;
    this.budget.used -= amount;
    this.budget.wakeSoon();
  }

  /** Holds `amount` while `work` runs. Calls begin in the order that they were made. */
  async during<Result>(amount: number, work: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((resolve) => {
      const waiter: Waiter = {
        advance: () => {
          if (!this.mayTake(waiter)) return;
          this.take(amount);
          resolve();
        },
      };
      waiter.advance();
    });
    try {
      return await work();
    } finally {
      this.giveBack(amount);
    }
  }

  /** For the budget: calls waiters until the turn is spent, and says whether any are left. */
  serve(quantum: number): boolean {
    this.credit += quantum * this.weight;
    for (const waiter of this.waiters) {
      if (this.credit <= 0 || !this.hasRoom()) break;
      this.waiters.delete(waiter);
      waiter.advance();
    }
    this.isInLine = this.waiters.size > 0;
    this.credit = this.isInLine ? Math.min(this.credit, 0) : 0;
    return this.isInLine;
  }
}
