import type { BatchSize, Row } from './outbox';

/** Enough to spread the cost of a request and a commit, and under the usual limit of a proxy. */
const FULL: BatchSize = { rows: 500, bytes: 768 * 1024 };
/** An operator may have raised the limits since. */
const FORGET_AFTER_MS = 600_000;

/** The API does not say how much one request may hold, so that is learnt from its refusals. */
export class BatchLimits {
  private learnt = FULL;
  private learntAt = 0;

  get size(): BatchSize {
    return performance.now() - this.learntAt < FORGET_AFTER_MS ? this.learnt : FULL;
  }

  /** The next batch will have at most half of this one's rows, or bytes. */
  halve(limit: keyof BatchSize, refused: readonly Row[]): void {
    const had =
      limit === 'rows' ? refused.length : refused.reduce((sum, row) => sum + row.bytes, 0);
    this.learnt = { ...this.size, [limit]: Math.floor(had / 2) };
    this.learntAt = performance.now();
  }
}
