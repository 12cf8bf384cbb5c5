import type { Clock, Timer } from '@hookjet/clock';
import type { EndpointSnapshot } from '@hookjet/directory';
import { RateLimiter, type Slot } from '@hookjet/policy';
import type { WorkspaceUid } from '@hookjet/records';
import type { Counter } from 'prom-client';
import { rateLimitOf } from '../rules/decisions';

export interface Waiter {
  advance(): void;
}

/** What an attempt tells the rate limit that it started under. */
export interface Permit {
  readonly sent: () => void;
  readonly answered: () => void;
}

/** Whatever was sent under an earlier limiter, ours or the last owner's, is out of the window by then. */
const WINDOW_MS = 1000;

/** One rate limit, whose slots go in turn to the endpoints that share it. */
export class RateLimit {
  private readonly waiters = new Set<Waiter>();
  /** Each waiter's requests that are still looking up, connecting or getting a token. */
  private readonly unsent = new WeakMap<Waiter, Set<Slot>>();
  private turn?: Waiter;
  private timer?: Timer;
  private countedAt = 0;
  private open = 0;

  constructor(
    readonly limiter: RateLimiter,
    private readonly waited: Pick<Counter, 'inc'>,
    private readonly clock: Clock,
  ) {}

  get isIdle(): boolean {
    return (
      this.waiters.size === 0 && this.open === 0 && this.limiter.isIdle(this.clock.monotonic())
    );
  }

  /**
   * A permit now, or else nothing, and a call to `advance` when it is the waiter's turn. One whose own
   * stalled requests fill the limit gets no turn, since they may all leave at once, and asks again.
   */
  take(waiter: Waiter): Permit | undefined {
    const now = this.clock.monotonic();
    let unsent = this.unsent.get(waiter);
    if (!unsent) this.unsent.set(waiter, (unsent = new Set()));
    if (!this.limiter.hasRoomBeside(unsent, now)) return undefined;
    if ((this.waiters.size === 0 || this.turn === waiter) && this.limiter.delay(now) === 0) {
      this.turn = undefined;
      return this.permit(unsent, now);
    }
    this.count(now);
    this.waiters.add(waiter);
    if (!this.timer) this.schedule();
    return undefined;
  }

  private permit(unsent: Set<Slot>, now: number): Permit {
    const slot = this.limiter.take(now);
    unsent.add(slot);
    this.open++;
    return {
      sent: (): void => {
        unsent.delete(slot);
        this.limiter.sent(slot, this.clock.monotonic());
      },
      answered: (): void => {
        unsent.delete(slot);
        this.open--;
        this.limiter.settle(slot, this.clock.monotonic());
        this.schedule();
      },
    };
  }

  private schedule(): void {
    this.timer?.cancel();
    this.timer = undefined;
    if (this.waiters.size === 0) return;
    this.timer = this.clock.after(this.limiter.delay(this.clock.monotonic()), () => this.serve());
  }

  private serve(): void {
    this.count(this.clock.monotonic());
    for (const waiter of this.waiters) {
      if (this.limiter.delay(this.clock.monotonic()) > 0) break;
      this.waiters.delete(waiter);
      this.turn = waiter;
      waiter.advance();
    }
    this.turn = undefined;
    this.schedule();
  }

  private count(now: number): void {
    this.waited.inc(((now - this.countedAt) * this.waiters.size) / 1000);
    this.countedAt = now;
  }
}

/** A partition's rate limits. A workspace has one owner, so they are exact. */
export class RateLimits {
  private readonly limits = new Map<string | number, RateLimit>();
  private readonly notBefore: number;

  constructor(
    private readonly waited: Pick<Counter, 'inc'>,
    private readonly clock: Clock,
  ) {
    this.notBefore = clock.monotonic() + WINDOW_MS;
  }

  of(workspace: WorkspaceUid, endpoint: EndpointSnapshot): RateLimit | undefined {
    const perSecond = rateLimitOf(endpoint);
    if (perSecond === null) return undefined;
    const { profile, scope, keyId, rateLimit } = endpoint;
    const shared = rateLimit === null && profile.rateLimitSharedByKey && scope === 'workspace';
    const key = shared && keyId !== null ? `${workspace} ${perSecond} ${keyId}` : endpoint.uid;
    let limit = this.limits.get(key);
    if (limit?.limiter.limit !== perSecond) {
      const notBefore = limit ? this.clock.monotonic() + WINDOW_MS : this.notBefore;
      limit = new RateLimit(new RateLimiter(perSecond, notBefore), this.waited, this.clock);
      this.limits.set(key, limit);
    }
    return limit;
  }

  dropIdle(): void {
    for (const [key, limit] of this.limits) if (limit.isIdle) this.limits.delete(key);
  }
}
