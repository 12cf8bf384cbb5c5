import type { Pool } from 'pg';
import { HOUR, MINUTE, MINUTES_KEPT_MS, QUARTER } from '../reading/counts';
import { COUNTS } from '../tables/columns';

/**
 * One delivery changes four rollups, which costs several times as much as its own row. So triggers
 * only note the changes, and those of this long are added together.
 */
export const ADD_CHANGES_EVERY_MS = 15_000;
const CHANGES_PER_STATEMENT = 200_000;

/** A minute that is too old for a rollup of its own is counted in its quarter of an hour. */
const WIDTHS = `array[${HOUR}, case when minute > $1 then ${MINUTE} else ${QUARTER} end]`;

/** The order spares the index, and keeps two workers from locking each other out at a handover. */
const ADD_CHANGES = `
  with changes as (
    delete from log_count_changes where ctid = any(array(
      select ctid from log_count_changes limit ${CHANGES_PER_STATEMENT} for update skip locked))
    returning *),
  minutes as (
    select workspace_uid, endpoint_uid, start as minute,
      ${COUNTS.map((count) => `sum(${count})::int as ${count}`).join(', ')}
    from changes group by workspace_uid, start, rollup (endpoint_uid)),
  added as (
    insert into log_counts as sums (workspace_uid, endpoint_uid, width, start, ${COUNTS.join(', ')})
    select workspace_uid, coalesce(endpoint_uid, 0), width, minute / width * width,
      ${COUNTS.map((count) => `sum(${count})`).join(', ')}
    from minutes, unnest(${WIDTHS}) as width
    where endpoint_uid is distinct from 0
    group by 1, 2, 3, 4 order by 1, 2, 3, 4
    on conflict (workspace_uid, endpoint_uid, width, start) do update set
      ${COUNTS.map((count) => `${count} = sums.${count} + excluded.${count}`).join(', ')})
  select count(*) = ${CHANGES_PER_STATEMENT} as more from changes`;

/** Moves noted changes into the rollups, and says whether there may be more. */
export async function addCountChanges(pool: Pick<Pool, 'query'>): Promise<boolean> {
  const { rows } = await pool.query<{ more: boolean }>(ADD_CHANGES, [Date.now() - MINUTES_KEPT_MS]);
  return rows.some(({ more }) => more);
}
