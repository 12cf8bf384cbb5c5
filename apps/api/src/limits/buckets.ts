import type { Limit } from '@hookjet/broker';

/** Covers the rounding of many small costs. */
const EPSILON = 1e-3;

export const costOf = ({ perSecond }: Limit, count: number): number => (1000 * count) / perSecond;

/**
 * Leaky buckets by key. A level is the milliseconds that its bucket needs to empty, so it means the
 * same after a limit has changed. It may pass the burst: that debt is paid by waiting.
 */
export class Buckets {
  private readonly emptyAt = new Map<string, number>();

  constructor(private readonly now: () => number) {}

  levelOf(key: string): number {
    return Math.max(0, (this.emptyAt.get(key) ?? 0) - this.now());
  }

  /** How many of `count` fit. */
  roomFor(key: string, limit: Limit, count: number): number {
    const room = Math.floor((limit.burstMs - this.levelOf(key)) / costOf(limit, 1) + EPSILON);
    return Math.max(0, Math.min(count, room));
  }

  /** Milliseconds until one more fits. */
  waitOf(key: string, limit: Limit): number {
    return Math.max(0, this.levelOf(key) + costOf(limit, 1) - limit.burstMs);
  }

  add(key: string, ms: number): void {
    const now = this.now();
    this.emptyAt.set(key, Math.max(now, this.emptyAt.get(key) ?? 0) + ms);
  }

  raiseTo(key: string, level: number): void {
    this.add(key, Math.max(0, level - this.levelOf(key)));
  }

  levels(): [key: string, ms: number][] {
    return [...this.emptyAt.keys()].map((key) => [key, this.levelOf(key)]);
  }

  forgetEmpty(): void {
    const now = this.now();
    for (const [key, at] of this.emptyAt) if (at <= now) this.emptyAt.delete(key);
  }
}
