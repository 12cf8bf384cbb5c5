import { escapeIdentifier, type Pool } from 'pg';
import { type Segment, SEGMENTED, type SegmentedTable, tableOf } from '../tables/segments';

/** The size of what can be large in a row. */
const LARGE: Record<SegmentedTable, string> = {
  log_contents: 'pg_column_size(data) + coalesce(pg_column_size(additions), 0)',
  log_deliveries: 'pg_column_size(attempts)',
  log_bodies: 'pg_column_size(body)',
  log_events: 'coalesce(pg_column_size(detail), 0)',
  log_recipients: '0',
};

const ROW_BYTES = 400;
/** A table with no more than this in it is rewritten in well under a second. */
const SMALL_ROWS = 20_000;
const SMALL_BYTES = 32 * 1024 * 1024;
const NOT_WORTH_IT_BYTES = 256 * 1024;
/** Several times what an entry needs. Keys that grow with time leave emptied pages behind. */
const BLOATED_BYTES_PER_ENTRY = 500;

const INDEXES_TO_MEND = `
  select c.relname as name, i.indisvalid as valid
  from pg_index i join pg_class c on c.oid = i.indexrelid join pg_class t on t.oid = i.indrelid
  where t.oid = $1::regclass and (not i.indisvalid or pg_relation_size(c.oid) >
    ${SMALL_BYTES} + ${BLOATED_BYTES_PER_ENTRY} * greatest(t.reltuples, 0))
  order by valid`;

interface Usage {
  rows: number;
  live: number;
  size: number;
  estimate: number;
}

async function measure(pool: Pool, table: string, large: string): Promise<Usage> {
  const { rows } = await pool.query<Usage>(
    `select count(*)::float8 as rows, coalesce(sum(bytes), 0)::float8 as live,
       pg_total_relation_size('${table}')::float8 as size,
       (select reltuples from pg_class where oid = '${table}'::regclass) as estimate
     from (select ${ROW_BYTES} + ${large} as bytes from ${table} limit ${SMALL_ROWS}) as sample`,
  );
  return rows[0] as Usage;
}

async function rewrite(pool: Pool, table: string): Promise<void> {
  // Waiting in line for the lock would hold up every reader behind it.
  await pool.query(`vacuum (full, skip_locked) ${table}`);
}

/** An index that is not valid is what an interrupted `reindex concurrently` leaves. */
async function mendIndexes(pool: Pool, table: string): Promise<void> {
  const { rows } = await pool.query<{ name: string; valid: boolean }>(INDEXES_TO_MEND, [table]);
  for (const { name, valid } of rows) {
    const index = escapeIdentifier(name);
    if (valid) await pool.query(`reindex index concurrently ${index}`);
    else if (/_cc(new|old)\d*$/.test(name)) await pool.query(`drop index concurrently ${index}`);
  }
}

/**
 * Turns a segment's deleted rows into free space. A table that is mostly empty and small is rewritten, which
 * shrinks its files. A large one is vacuumed, so that new rows take the place of the old.
 */
export async function compact(pool: Pool, segment: Segment, justDeleted: number): Promise<void> {
  for (const parent of SEGMENTED) {
    const table = tableOf(parent, segment);
    const { rows, live, size, estimate } = await measure(pool, table, LARGE[parent]);
    if (rows < SMALL_ROWS && live < SMALL_BYTES) {
      if (size > 4 * live + NOT_WORTH_IT_BYTES) await rewrite(pool, table);
      continue;
    }
    // A steady trickle is left to autovacuum, since every vacuum reads all of the indexes.
    if (justDeleted > estimate / 10 && justDeleted > 0) await pool.query(`vacuum ${table}`);
    await mendIndexes(pool, table);
  }
}
