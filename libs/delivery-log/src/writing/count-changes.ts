import type { Pool } from 'pg';
import { HOUR, MINUTE, MINUTES_KEPT_MS, QUARTER } from '../reading/counts';
import { COUNTS, UNFINISHED_STATES } from '../tables/columns';

/**
 * One delivery changes four rollups, which costs several times as much as its own row. So triggers
 * only note the changes, and those of this long are added together.
 */
export const ADD_CHANGES_EVERY_MS = 15_000;
const CHANGES_PER_STATEMENT = 200_000;

/** A minute that is too old for a rollup of its own is counted in its quarter of an hour. */
const WIDTHS = `array[${HOUR}, case when minute > $1 then ${MINUTE} else ${QUARTER} end]`;

const sums = (columns: readonly string[]): string =>
  columns.map((column) => `sum(${column})`).join(', ');
const addTo = (columns: readonly string[]): string =>
  columns.map((column) => `${column} = sums.${column} + excluded.${column}`).join(', ');
const NONE_WAITING = `(${UNFINISHED_STATES.map(() => 0).join(', ')})`;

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
      ${sums(COUNTS)}
    from minutes, unnest(${WIDTHS}) as width
    where endpoint_uid is distinct from 0
    group by 1, 2, 3, 4 order by 1, 2, 3, 4
    on conflict (workspace_uid, endpoint_uid, width, start) do update set ${addTo(COUNTS)}),
  totals as (
    insert into log_totals as sums (width, start, ${COUNTS.join(', ')})
    select width, minute / width * width, ${sums(COUNTS)}
    from minutes, unnest(array[${HOUR}, ${MINUTE}]) as width
    where endpoint_uid is null and (width = ${HOUR} or minute > $1)
    group by 1, 2 order by 1, 2
    on conflict (width, start) do update set ${addTo(COUNTS)}),
  backlogs as (
    insert into log_backlogs as sums (endpoint_uid, workspace_uid, since, ${UNFINISHED_STATES.join(', ')})
    select endpoint_uid, workspace_uid, min(minute), ${sums(UNFINISHED_STATES)}
    from minutes where endpoint_uid <> 0
    group by 1, 2 having (${sums(UNFINISHED_STATES)}) <> ${NONE_WAITING} order by 1
    on conflict (endpoint_uid) do update set ${addTo(UNFINISHED_STATES)})
  select count(*) = ${CHANGES_PER_STATEMENT} as more from changes`;

const FORGET_BACKLOGS = `
  delete from log_backlogs where endpoint_uid = any(array(
    select endpoint_uid from log_backlogs where (${UNFINISHED_STATES.join(', ')}) = ${NONE_WAITING}
    for update skip locked))`;

/** Moves noted changes into the rollups, and says whether there may be more. */
export async function addCountChanges(pool: Pick<Pool, 'query'>): Promise<boolean> {
  const { rows } = await pool.query<{ more: boolean }>(ADD_CHANGES, [Date.now() - MINUTES_KEPT_MS]);
  await pool.query(FORGET_BACKLOGS);
  return rows.some(({ more }) => more);
}
