import type { Budget, Share } from './budget';

/** Idle shares are forgotten each time that their number has doubled, but not below this. */
const FEWEST_KEPT = 1000;

/** A budget's shares by holder. Ask for one each time, since an idle one may be forgotten. */
export class Shares<Holder> {
  private readonly shares = new Map<Holder, Share>();
  private forgetAt = FEWEST_KEPT;

  constructor(private readonly budget: Budget) {}

  of(holder: Holder): Share {
    let share = this.shares.get(holder);
    if (share) return share;
    if (this.shares.size >= this.forgetAt) this.forgetIdle();
    this.shares.set(holder, (share = this.budget.share()));
    return share;
  }

  private forgetIdle(): void {
    for (const [holder, share] of this.shares) if (share.isIdle) this.shares.delete(holder);
    this.forgetAt = Math.max(FEWEST_KEPT, 2 * this.shares.size);
  }
}
