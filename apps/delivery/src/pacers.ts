import type { EndpointSnapshot } from '@hookjet/directory';
import { RateLimiter, type Slot } from '@hookjet/policy';
import type { WorkspaceUid } from '@hookjet/records';
import type { Counter } from 'prom-client';

export interface Waiter {
  pump(): void;
}

/** What an attempt tells the rate limit that it started under. */
export interface Permit {
  readonly sent: () => void;
  readonly answered: () => void;
}

/** Whatever was sent under an earlier limiter, ours or the last owner's, is out of the window by then. */
const WINDOW_MS = 1000;

export function rateLimitOf(endpoint: EndpointSnapshot): number | null {
  return endpoint.rateLimit ?? endpoint.profile.rateLimit;
}

/** One rate limit, whose slots go in turn to the endpoints that share it. */
export class Pacer {
  private readonly waiters = new Set<Waiter>();
  /** Each waiter's requests that are still looking up, connecting or getting a token. */
  private readonly unsent = new WeakMap<Waiter, Set<Slot>>();
  private turn?: Waiter;
  private timer?: NodeJS.Timeout;
  private countedAt = 0;
  private open = 0;

  constructor(
    readonly limiter: RateLimiter,
    private readonly waited: Counter,
  ) {}

  get isIdle(): boolean {
    return this.waiters.size === 0 && this.open === 0 && this.limiter.isIdle(performance.now());
  }

  /**
   * A permit now, or else nothing, and a call to `pump` when it is the waiter's turn. One whose own
   * stalled requests fill the limit gets no turn, since they may all leave at once, and asks again.
   */
  take(waiter: Waiter): Permit | undefined {
    const now = performance.now();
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
        this.limiter.sent(slot, performance.now());
      },
      answered: (): void => {
        unsent.delete(slot);
        this.open--;
        this.limiter.settle(slot, performance.now());
        this.schedule();
      },
    };
  }

  private schedule(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.waiters.size === 0) return;
    this.timer = setTimeout(() => this.serve(), this.limiter.delay(performance.now()));
  }

  private serve(): void {
    this.count(performance.now());
    for (const waiter of this.waiters) {
      if (this.limiter.delay(performance.now()) > 0) break;
      this.waiters.delete(waiter);
      this.turn = waiter;
      waiter.pump();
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
export class Pacers {
  private readonly pacers = new Map<string | number, Pacer>();
  private readonly notBefore = performance.now() + WINDOW_MS;

  constructor(private readonly waited: Counter) {}

  of(workspace: WorkspaceUid, endpoint: EndpointSnapshot): Pacer | undefined {
    const limit = rateLimitOf(endpoint);
    if (limit === null) return undefined;
    const { profile, scope, keyId, rateLimit } = endpoint;
    const shared = rateLimit === null && profile.rateLimitSharedByKey && scope === 'workspace';
    const key = shared && keyId !== null ? `${workspace} ${limit} ${keyId}` : endpoint.uid;
    let pacer = this.pacers.get(key);
    if (pacer?.limiter.limit !== limit) {
      const notBefore = pacer ? performance.now() + WINDOW_MS : this.notBefore;
      this.pacers.set(key, (pacer = new Pacer(new RateLimiter(limit, notBefore), this.waited)));
    }
    return pacer;
  }

  dropIdle(): void {
    for (const [key, pacer] of this.pacers) if (pacer.isIdle) this.pacers.delete(key);
  }
}
