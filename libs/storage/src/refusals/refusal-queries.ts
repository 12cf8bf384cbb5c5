import { Injectable } from '@nestjs/common';
import { Database } from '../database';
import type { RefusalFilter, RefusalRow, WholeRefusal } from './refusal';
import { WITHOUT_MESSAGE } from './refusal-removal';

const COLUMNS = `id::float8, refused_at, transport, producer_key_id, source, code, detail, workspace,
  event_id, event_type, reference, kept_bytes is not null as kept`;
const WHOLE = `${COLUMNS}, origin, published_at, subject, headers, body`;

const CONDITIONS: Record<keyof RefusalFilter, string> = {
  ids: 'id = any(?)',
  workspace: 'workspace = ?',
  event_id: 'event_id = ?',
  reference: 'reference = ?',
  named: '(event_id = any(?) or reference = any(?))',
  code: 'code = ?',
  producer_key_id: 'producer_key_id = ?',
  source: 'source = ?',
  since: 'refused_at >= ?',
  until: 'refused_at < ?',
  kept: '(kept_bytes is not null) = ?',
};

/** Of the messages that are read to be tried again. */
const PAGE = { rows: 500, bytes: 4 * 2 ** 20 };

interface WholeRow extends RefusalRow {
  readonly origin: string;
  readonly published_at: Date;
  readonly subject: string | null;
  readonly headers: Record<string, string>;
  readonly body: Buffer | null;
}

function where(filter: RefusalFilter): { sql: string; values: unknown[] } {
  const values: unknown[] = [];
  const conditions = Object.entries(CONDITIONS).flatMap(([field, condition]) => {
    const value = filter[field as keyof RefusalFilter];
    return value === undefined ? [] : condition.replaceAll('?', () => `$${values.push(value)}`);
  });
  return { sql: conditions.join(' and ') || 'true', values };
}

function wholeOf({ origin, published_at, subject, headers, body, ...row }: WholeRow): WholeRefusal {
  if (!body) return row;
  const publishedAt = published_at.getTime();
  return { ...row, message: { origin, publishedAt, subject: subject ?? undefined, headers, body } };
}

@Injectable()
export class RefusalQueries {
  constructor(private readonly database: Database) {}

  /** Newest first. */
  async list(
    filter: RefusalFilter,
    limit: number,
    before = Number.MAX_SAFE_INTEGER,
  ): Promise<RefusalRow[]> {
    const { sql, values } = where(filter);
    const query = `select ${COLUMNS} from refusals where ${sql} and id < ${before}
      order by refusals.id desc limit ${limit}`;
    return (await this.database.pool.query<RefusalRow>(query, values)).rows;
  }

  async read(id: number): Promise<WholeRefusal | undefined> {
    const query = `select ${WHOLE} from refusals where id = $1`;
    return (await this.database.pool.query<WholeRow>(query, [id])).rows.map(wholeOf)[0];
  }

  /** Those that are kept whole by now, oldest first, a few megabytes at a time. */
  async *pagesOfKept(filter: RefusalFilter): AsyncGenerator<WholeRefusal[]> {
    const kept = { ...filter, kept: true };
    const { sql, values } = where(kept);
    const [last] = await this.list(kept, 1);
    for (let after = 0; last && after < last.id;) {
      const { rows } = await this.database.pool.query<WholeRow>(
        `select ${WHOLE} from (
           select *, sum(kept_bytes) over (order by id) - kept_bytes as bytes_before from refusals
           where ${sql} and id > ${after} and id <= ${last.id} order by id limit ${PAGE.rows}
         ) page where bytes_before < ${PAGE.bytes} order by page.id`,
        values,
      );
      if (rows.length > 0) yield rows.map(wholeOf);
      after = rows.at(-1)?.id ?? last.id;
    }
  }

  /** Drops the messages of those that are kept whole. Their rows can still be found. */
  async discard(filter: RefusalFilter): Promise<number> {
    const { sql, values } = where({ ...filter, kept: true });
    const query = `update refusals set ${WITHOUT_MESSAGE} where ${sql}`;
    return (await this.database.pool.query(query, values)).rowCount ?? 0;
  }

  async countKept(): Promise<{ count: number; bytes: number }> {
    const { rows } = await this.database.pool.query<{ count: number; bytes: number }>(
      `select count(*)::float8, coalesce(sum(kept_bytes), 0)::float8 as bytes
       from refusals where kept_bytes is not null`,
    );
    return rows[0] as { count: number; bytes: number };
  }
}
