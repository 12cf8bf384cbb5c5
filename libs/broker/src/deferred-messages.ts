/** Beyond these only a count and a span of time are kept, so that memory is bounded. */
const REMEMBERED = 256;

/** The messages that a reader has handed back, and when each is to be read again. */
export class DeferredMessages {
  private readonly known = new Map<number, number>();
  private rest?: { count: number; earliest: number; latest: number; isReturning: boolean };

  get count(): number {
    return this.known.size + (this.rest?.count ?? 0);
  }

  /** Infinite if there is none. Once some of the rest have come back, the next may be due any time. */
  get earliest(): number {
    const { rest } = this;
    const ofRest = rest?.isReturning ? Math.min(Date.now(), rest.latest) : rest?.earliest;
    return Math.min(ofRest ?? Infinity, ...this.known.values());
  }

  has(sequence: number): boolean {
    return this.known.has(sequence);
  }

  add(sequence: number, until: number): void {
    if (this.known.size < REMEMBERED) return void this.known.set(sequence, until);
    this.rest ??= { count: 0, earliest: until, latest: until, isReturning: false };
    this.rest.count++;
    this.rest.earliest = Math.min(this.rest.earliest, until);
    this.rest.latest = Math.max(this.rest.latest, until);
  }

  /** For a message that was deferred and has come back. */
  remove(sequence: number): void {
    if (this.known.delete(sequence) || !this.rest) return;
    this.rest.isReturning = true;
    if (--this.rest.count === 0) this.rest = undefined;
  }

  /** The sequence of a remembered one that is due. */
  due(now: number): number | undefined {
    for (const [sequence, until] of this.known) if (until <= now) return sequence;
    return undefined;
  }

  /** True if one of the rest is due. They are then forgotten, and must all be looked for again. */
  forgetRestIfDue(now: number): boolean {
    if (!this.rest || this.rest.earliest > now) return false;
    this.rest = undefined;
    return true;
  }

  clear(): void {
    this.known.clear();
    this.rest = undefined;
  }
}
