import type { BatchSize, Outbox, Row } from './outbox';

/** Workspaces that share one batch. */
const PAGE = 50;
/** No wait is shorter than a second, and a workspace's allowance builds up for ten. */
const REST_MS = 1000;

/** Goes round the workspaces that wait, a page at a time, and then the stuck rows. */
export class Retries {
  private after: string | undefined;
  private foundAny = false;
  private restUntil = 0;

  constructor(private readonly outbox: Outbox) {}

  /** False for a while after a round that found nothing due. */
  get areDue(): boolean {
    return performance.now() >= this.restUntil;
  }

  /** The next rows to try again, which may be none. */
  async next(size: BatchSize): Promise<Row[]> {
    const page = await this.outbox.waitingQueues(PAGE, this.after);
    this.after = page.at(-1)?.queue;
    const due = page.filter(({ isDue }) => isDue).map(({ queue }) => queue);
    this.foundAny ||= due.length > 0;
    if (page.length > 0) return due.length > 0 ? this.outbox.waitingRows(due, size) : [];

    const stuck = await this.outbox.stuckRows(size);
    if (!this.foundAny && stuck.length === 0) this.restUntil = performance.now() + REST_MS;
    this.foundAny = false;
    return stuck;
  }
}
