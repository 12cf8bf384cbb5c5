import type { SetAside } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';

/** The condition for a row of `log_set_aside` that still needs attention. */
export const STILL_ASIDE = '(retried_at is null or retried_at < set_aside_at)';

const FACTS_ASIDE = `
  select stream, sequence::float8, set_aside_at::float8 as at, reason::json from log_set_aside
  where stream ~ '_FACTS(_[0-9]+)?$' and ${STILL_ASIDE} order by stream, log_set_aside.sequence`;

/** The log may not have heard of the message yet. */
const MARK = `
  insert into log_set_aside (stream, sequence, set_aside_at, reason, retried_at)
  values ($1, $2, $3, $4, $5)
  on conflict (stream, sequence) do update set retried_at = excluded.retried_at`;

const SET_ASIDE = `
  select stream, sequence::float8, reason, set_aside_at::float8 as at from log_set_aside
  where ${STILL_ASIDE}
    and ($2::int8 is null or (set_aside_at, stream, sequence) < ($2, $3::text, $4::int8))
  order by set_aside_at desc, stream desc, log_set_aside.sequence desc limit $1`;

export type SetAsideEntry = Omit<SetAside, 'kind'>;

/** The messages that could not be processed, and still need attention. */
@Injectable()
export class SetAsideList {
  constructor(private readonly database: Database) {}

  /** Newest first. */
  async list(
    limit: number,
    after?: readonly [at: number, stream: string, sequence: number],
  ): Promise<SetAsideEntry[]> {
    const values = [limit, ...(after ?? [null, null, null])];
    const { rows } = await this.database.pool.query<SetAsideEntry>(SET_ASIDE, values);
    return rows.map((row) => ({ ...row, reason: JSON.parse(row.reason) as string }));
  }

  /** These have no copy in SET_ASIDE, since FACTS keeps them. */
  async facts(): Promise<SetAside[]> {
    return (await this.database.pool.query<SetAside>(FACTS_ASIDE)).rows;
  }

  async markRetried({ stream, sequence, at, reason }: SetAsideEntry): Promise<void> {
    const row = [stream, sequence, at, JSON.stringify(reason), Math.max(at, Date.now())];
    await this.database.pool.query(MARK, row);
  }
}
