import type { EndpointSnapshot } from '@hookjet/directory';
import type { WorkspaceUid } from '@hookjet/records';
import type { Share, Waiter } from '@hookjet/shares';
import type { UnackedDelivery } from '../intake/unacked-delivery';
import type { WorkspaceShare } from '../sharing/workspace-share';
import type { RateLimits } from './rate-limits';

/** What an attempt tells the limits that it started under. */
export interface Pass {
  readonly sent?: () => void;
  readonly answered: () => void;
}

/**
 * What one endpoint's next attempt must get in turn with other endpoints: a place in the window, a
 * socket, and a slot in each rate limit. It takes all of them at once, or none.
 */
export class Gate implements Waiter {
  /** Its turn has come in one line, so it passes the others. Or it might never head them all at once. */
  private hasTurn = false;
  private readonly unlimited: Pass = { answered: () => this.share.sockets.giveBack(1) };

  constructor(
    private readonly workspace: WorkspaceUid,
    private readonly share: WorkspaceShare,
    private readonly rateLimits: RateLimits,
    private readonly lane: Waiter,
  ) {}

  advance(): void {
    this.hasTurn = true;
    this.lane.advance();
    this.hasTurn = false;
  }

  /** A pass now, or else nothing, and a call to the lane when its turn has come. */
  pass(pending: UnackedDelivery, endpoint: EndpointSnapshot): Pass | undefined {
    const { share, hasTurn } = this;
    const limits = this.rateLimits.of(this.workspace, endpoint);
    const needsPlace = !pending.cohort?.isInWindow;
    for (const limit of limits) if (!limit.mayTake(this, hasTurn)) return undefined;
    if (!this.mayTake(share.sockets) || (needsPlace && !this.mayTake(share.window)))
      return undefined;

    this.hasTurn = false;
    if (needsPlace) pending.cohort = share.enterWindow(pending);
    share.sockets.take(1);
    share.attempts++;
    if (limits.length === 0) return this.unlimited;
    const permits = limits.map((limit) => limit.take(this));
    return {
      sent: () => permits.forEach(({ sent }) => sent()),
      answered: () => [this.unlimited, ...permits].forEach(({ answered }) => answered()),
    };
  }

  private mayTake(share: Share): boolean {
    return (this.hasTurn && share.hasRoom()) || share.mayTake(this);
  }
}
