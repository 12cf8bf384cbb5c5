import type { Pool } from 'pg';
import type { EndpointUid, WorkspaceUid } from '@hookjet/records';
import type { Log } from '@hookjet/telemetry';
import { Chore } from '../log/chore';
import type { Notice, NoticeDetails, NoticeKind } from './outbox';

/** It is woken for new work; this is for what a rebuild or a restore has left. */
const IDLE_MS = 30_000;
const GIVE_UP_AFTER = '7 days';

const NEXT = `
  select key, workspace_uid, endpoint_uid, happened_at, detail, tries,
    extract(epoch from due_at - now())::float8 * 1000 as wait
  from notices where kind = $1 order by due_at limit $2`;

/** One second, doubling to five minutes. */
const POSTPONE = `
  update notices set tries = tries + 1,
    due_at = now() + least(2 ^ least(tries, 9), 300) * interval '1 second'
  where key = $1 and (tries < 10 or to_timestamp(happened_at / 1000) > now() - interval '${GIVE_UP_AFTER}')`;

interface Row {
  key: string;
  workspace_uid: string;
  endpoint_uid: string;
  happened_at: string;
  detail: string;
  wait: number;
}

/** Works through one kind of notice, so that a mail server that is away holds up only the mail. */
export abstract class NoticeWorker<Kind extends NoticeKind> extends Chore {
  protected constructor(
    private readonly kind: Kind,
    private readonly atOnce: number,
    protected readonly pool: Pool,
    log: Log,
  ) {
    super(`The outbox (${kind})`, log);
  }

  /** Throws to be tried again later. */
  protected abstract handle(notice: Notice<Kind>): Promise<void>;

  protected async step(): Promise<number> {
    const { rows } = await this.pool.query<Row>(NEXT, [this.kind, this.atOnce]);
    const due = rows.filter((row) => row.wait <= 0);
    if (!due.length) return Math.min(rows[0]?.wait ?? IDLE_MS, IDLE_MS);
    const settled = await Promise.all(due.map((row) => this.attempt(row)));
    const keys = due.filter((_, at) => settled[at]).map((row) => row.key);
    await this.pool.query('delete from notices where key = any($1)', [keys]);
    return 0;
  }

  /** Resolves with whether the notice is finished with. */
  private async attempt(row: Row): Promise<boolean> {
    try {
      await this.handle({
        key: row.key,
        kind: this.kind,
        workspace: Number(row.workspace_uid) as WorkspaceUid,
        endpoint: Number(row.endpoint_uid) as EndpointUid,
        at: Number(row.happened_at),
        detail: JSON.parse(row.detail) as NoticeDetails[Kind],
      });
      return true;
    } catch (error) {
      const { rowCount } = await this.pool.query(POSTPONE, [row.key]);
      const fields = { error, notice: row.key };
      if (rowCount) this.log.warn(fields, 'A notice failed, and will be tried again');
      else this.log.error(fields, `A notice failed for ${GIVE_UP_AFTER}, and is given up`);
      return !rowCount;
    }
  }
}
