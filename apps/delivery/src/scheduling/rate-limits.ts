import { hash } from 'node:crypto';
import type { Clock, Timer } from '@hookjet/clock';
import type { EndpointSnapshot } from '@hookjet/directory';
import { RateLimiter, type Slot } from '@hookjet/policy';
import type { WorkspaceUid } from '@hookjet/records';
import type { Waiter } from '@hookjet/shares';
import type { Counter } from 'prom-client';
import type { LastStarts } from '../recording/last-starts';
import { rateLimitOf } from '../rules/decisions';

/** What an attempt tells the rate limit that it started under. */
export interface Permit {
  readonly sent: () => void;
  readonly answered: () => void;
}

/** Lets the requests that began under a limit leave before any begins under its successor. */
const CHANGEOVER_MS = 1000;
const NONE: readonly RateLimit[] = [];

/** One rate limit, whose slots go in turn to the endpoints that share it. */
export class RateLimit {
  private readonly waiters = new Set<Waiter>();
  /** Each waiter's requests that are still looking up, connecting or getting a token. */
  private readonly unsent = new WeakMap<Waiter, Set<Slot>>();
  private timer?: Timer;
  private countedAt = 0;
  private open = 0;

  constructor(
    readonly limiter: RateLimiter,
    private readonly waited: Pick<Counter, 'inc'>,
    private readonly clock: Clock,
    private readonly noteStart?: () => void,
  ) {}

  get isIdle(): boolean {
    return (
      this.waiters.size === 0 && this.open === 0 && this.limiter.isIdle(this.clock.monotonic())
    );
  }

  /**
   * Whether the waiter may take a slot now. If not, its `advance` is called when it is its turn. One
   * whose own stalled requests fill the limit gets no turn, since they may all leave at once.
   */
  mayTake(waiter: Waiter, hasTurn: boolean): boolean {
    const now = this.clock.monotonic();
    if (!this.limiter.hasRoomBeside(this.unsent.get(waiter) ?? [], now)) return false;
    if ((hasTurn || this.waiters.size === 0) && this.limiter.delay(now) === 0) return true;
    this.count(now);
    this.waiters.add(waiter);
    if (!this.timer) this.schedule();
    return false;
  }

  take(waiter: Waiter): Permit {
    const unsent = this.unsent.get(waiter) ?? new Set();
    this.unsent.set(waiter, unsent);
    const slot = this.limiter.take(this.clock.monotonic());
    unsent.add(slot);
    this.open++;
    this.noteStart?.();
    return {
      sent: (): void => {
        unsent.delete(slot);
        this.limiter.sent(slot, this.clock.monotonic());
        this.noteStart?.();
      },
      answered: (): void => {
        unsent.delete(slot);
        this.open--;
        this.limiter.settle(slot, this.clock.monotonic());
        this.schedule();
      },
    };
  }

  /** Its next turn may be an hour away. Those that waited ask again at the next sweep. */
  close(): void {
    this.count(this.clock.monotonic());
    this.waiters.clear();
    this.schedule();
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
      waiter.advance();
    }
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

  constructor(
    private readonly waited: Pick<Counter, 'inc'>,
    private readonly clock: Clock,
    private readonly starts: LastStarts,
  ) {}

  /** The endpoint's own limit, or its key's, and its workspace's. */
  of(workspace: WorkspaceUid, endpoint: EndpointSnapshot): readonly RateLimit[] {
    const { profile, scope, keyId, rateLimit, workspaceRateLimit } = endpoint;
    const perSecond = rateLimitOf(endpoint);
    const ofAll = workspaceRateLimit === null ? NONE : [this.limit(workspace, workspaceRateLimit)];
    if (perSecond === null) return ofAll;
    const shared = rateLimit === null && profile.rateLimitSharedByKey && scope === 'workspace';
    if (!shared || keyId === null) return [this.limit(endpoint.uid, perSecond), ...ofAll];
    return [
      this.limit(`${workspace} ${perSecond} ${keyId}`, perSecond, `${workspace} ${keyId}`),
      ...ofAll,
    ];
  }

  dropIdle(): void {
    for (const [key, limit] of this.limits) if (limit.isIdle) this.limits.delete(key);
  }

  close(): void {
    for (const limit of this.limits.values()) limit.close();
  }

  /** Workspaces and endpoints draw their uids from one range, so either can be a key. */
  private limit(key: string | number, perSecond: number, heldBy = key): RateLimit {
    const { clock, starts } = this;
    const before = this.limits.get(key);
    if (before?.limiter.limit === perSecond) return before;
    before?.close();
    // A key's id may have characters that a subject in STATE cannot.
    const holder = typeof heldBy === 'number' ? String(heldBy) : hash('sha256', heldBy);
    const changedAt = before ? clock.monotonic() + CHANGEOVER_MS : 0;
    const limiter = new RateLimiter(
      perSecond,
      Math.max(changedAt, starts.clearAt(holder, perSecond)),
    );
    const limit = new RateLimit(limiter, this.waited, clock, () => starts.note(holder, perSecond));
    this.limits.set(key, limit);
    return limit;
  }
}
