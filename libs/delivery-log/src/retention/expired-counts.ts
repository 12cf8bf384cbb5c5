import type { Pool } from 'pg';
import { HOUR, MINUTE, MINUTES_KEPT_MS, QUARTER } from '../reading/counts';
import { COUNTS } from '../tables/columns';

/** Or the longest retention. A workspace's own counts stay for as long as it does. */
const ENDPOINT_COUNTS_KEPT_MS = 90 * 24 * HOUR;

const JOIN_MINUTES = `
  with minutes as (delete from log_counts where width = ${MINUTE} and start < $1 returning *)
  insert into log_counts as sums (workspace_uid, endpoint_uid, start, width, ${COUNTS.join(', ')})
  select workspace_uid, endpoint_uid, start / ${QUARTER} * ${QUARTER}, ${QUARTER},
    ${COUNTS.map((count) => `sum(${count})`).join(', ')}
  from minutes group by 1, 2, 3
  on conflict (workspace_uid, endpoint_uid, width, start) do update set
    ${COUNTS.map((count) => `${count} = sums.${count} + excluded.${count}`).join(', ')}`;

const DELETE_ENDPOINTS_COUNTS = `
  delete from log_counts where width in (${QUARTER}, ${HOUR}) and endpoint_uid <> 0 and start < $1`;

const DELETE_TOTALS = `delete from log_totals where width = ${MINUTE} and start < $1`;

/** Joins old minutes into quarters of an hour, and deletes the oldest of the endpoints' counts. */
export async function thinCounts(pool: Pool, now: number, cutoff: number): Promise<void> {
  await pool.query(JOIN_MINUTES, [now - MINUTES_KEPT_MS]);
  await pool.query(DELETE_TOTALS, [now - MINUTES_KEPT_MS]);
  await pool.query(DELETE_ENDPOINTS_COUNTS, [
    Math.min(cutoff - HOUR, now - ENDPOINT_COUNTS_KEPT_MS),
  ]);
}
