import { GIVE_UP_AFTER, type Notice, type NoticeKind, Outbox } from '@hookjet/delivery-log';
import type { Log } from '@hookjet/telemetry';
import { BackgroundTask } from '../tasks/background-task';

/** It is woken for new work; this is for a lost wake-up, and what a restore has left. */
const IDLE_MS = 30_000;

/** Works through one kind of notice, so that a mail server that is away holds up only the mail. */
export abstract class NoticeWorker<Kind extends NoticeKind> extends BackgroundTask {
  protected constructor(
    private readonly kind: Kind,
    private readonly atOnce: number,
    protected readonly outbox: Outbox,
    log: Log,
  ) {
    super(`The outbox (${kind})`, log);
  }

  /** Throws to be tried again later. */
  protected abstract handle(notice: Notice<Kind>): Promise<void>;

  protected async step(): Promise<number> {
    const next = await this.outbox.next(this.kind, this.atOnce);
    const due = next.filter(({ wait }) => wait <= 0).map(({ notice }) => notice);
    if (!due.length) return Math.min(next[0]?.wait ?? IDLE_MS, IDLE_MS);
    const settled = await Promise.all(due.map((notice) => this.attempt(notice)));
    await this.outbox.remove(due.filter((_, at) => settled[at]));
    return 0;
  }

  /** Resolves with whether the notice is finished with. */
  private async attempt(notice: Notice<Kind>): Promise<boolean> {
    try {
      await this.handle(notice);
      return true;
    } catch (error) {
      const postponed = await this.outbox.postpone(notice);
      const fields = { error, notice: notice.key };
      if (postponed) this.log.warn(fields, 'A notice failed, and will be tried again');
      else this.log.error(fields, `A notice failed for ${GIVE_UP_AFTER}, and is given up`);
      return !postponed;
    }
  }
}
