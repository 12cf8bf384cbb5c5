const SECOND_MS = 1000;
/** Timers fire late. Making up this much lets a high limit be reached without a visible burst. */
const CATCH_UP_MS = 20;
/** An unanswered request is taken to arrive this soon, so a slow receiver keeps 80% of its rate. */
const LONGEST_TRANSIT_MS = 250;

/**
 * A limit allows its next whole number of requests in this long: 10 in a second at 10, 2 in 1.33
 * seconds at 1.5, and 1 in a minute at 1/60.
 */
export const windowOf = (limit: number): number => (Math.ceil(limit) / limit) * SECOND_MS;

/** One request's place in the limit. */
export interface Slot {
  freeAt: number;
  isCounted: boolean;
  next?: Slot;
}

/**
 * Paces requests evenly, and keeps to the limit as the receiver counts it. A request arrives at
 * some time between leaving and its answer, so its slot is free a full window after the answer.
 */
export class RateLimiter {
  private nextStartAt: number;
  private oldest?: Slot;
  private newest?: Slot;
  private taken = 0;
  private readonly slots: number;
  private readonly windowMs: number;

  /** `limit` is in requests a second, and may be a fraction. None starts before `notBefore`. */
  constructor(
    readonly limit: number,
    notBefore = 0,
  ) {
    this.nextStartAt = notBefore;
    this.slots = Math.ceil(limit);
    this.windowMs = windowOf(limit);
  }

  /** Whole milliseconds until a request may start. An answer in the meantime can shorten it. */
  delay(now: number): number {
    this.release(now);
    const slotAt = this.oldest && this.taken >= this.slots ? this.oldest.freeAt : now;
    return Math.max(0, Math.ceil(Math.max(slotAt, this.nextStartAt) - now));
  }

  /** Whether one more fits, if those of these requests whose slots have lapsed all left now. */
  hasRoomBeside(unsent: Iterable<Slot>, now: number): boolean {
    this.release(now);
    let lapsed = 0;
    for (const slot of unsent) if (!slot.isCounted) lapsed++;
    return lapsed === 0 || this.taken + lapsed < this.slots;
  }

  /** For a request that starts now, when `delay` has given 0. */
  take(now: number): Slot {
    this.nextStartAt = Math.max(this.nextStartAt, now - CATCH_UP_MS) + SECOND_MS / this.limit;
    const slot = {
      freeAt: now + LONGEST_TRANSIT_MS + this.windowMs,
      isCounted: false,
      next: undefined,
    };
    this.count(slot);
    return slot;
  }

  /**
   * The request has left, perhaps late: after a lookup, a handshake or a token. Its slot is not
   * kept for all that time, or an unreachable endpoint would starve those that share its limit.
   */
  sent(slot: Slot, now: number): void {
    slot.freeAt = now + LONGEST_TRANSIT_MS + this.windowMs;
    if (!slot.isCounted) this.count(slot);
  }

  /** The request was answered. One more millisecond covers the clock's rounding. */
  settle(slot: Slot, now: number): void {
    slot.freeAt = Math.min(slot.freeAt, now + this.windowMs + 1);
  }

  /** Whether a new limiter would behave the same, so that this one can be dropped. */
  isIdle(now: number): boolean {
    this.release(now);
    return this.taken === 0 && now >= this.nextStartAt;
  }

  private count(slot: Slot): void {
    if (this.newest) this.newest.next = slot;
    else this.oldest = slot;
    this.newest = slot;
    slot.isCounted = true;
    this.taken++;
  }

  private release(now: number): void {
    for (let slot = this.oldest; slot && slot.freeAt <= now; slot = this.oldest) {
      this.oldest = slot.next;
      // A request that hangs still refers to its slot, and must not keep every later one alive.
      slot.next = undefined;
      slot.isCounted = false;
      this.taken--;
    }
    if (!this.oldest) this.newest = undefined;
  }
}
