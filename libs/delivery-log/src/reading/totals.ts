import { type DeliveryState, SHARED } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { COUNTS, UNFINISHED_STATES } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { HOUR, MINUTE } from './counts';

export type Tally = Record<DeliveryState | 'events' | 'attempts', number>;
export type Backlog = Pick<Tally, 'pending' | 'delivering' | 'failed'>;

const sums = (columns: readonly string[]): string =>
  columns.map((column) => `coalesce(sum(${column}), 0)::float8 as ${column}`).join(', ');

/** The table keeps the size of its busiest moment. This test, which all pass, lets its index skip the rest. */
export const ALL_CHANGES = '(select * from log_count_changes where workspace_uid > 0) as changes';

const OVER_TIME = `
  select (start / $3 * $3)::float8 as start, ${sums(COUNTS)} from (
    select start, ${COUNTS.join(', ')} from log_totals where width = $1
    union all select start, ${COUNTS.join(', ')} from ${ALL_CHANGES}) as counted
  where start >= $2 group by 1`;

/** A deleted endpoint's changes have the endpoint 0, and its deliveries wait no more. */
const BACKLOG = `
  select ${sums(UNFINISHED_STATES)} from (
    select ${UNFINISHED_STATES.join(', ')} from log_backlogs
    union all
    select ${UNFINISHED_STATES.join(', ')} from ${ALL_CHANGES} where endpoint_uid <> 0) as counted`;

const HAS_EVENTS = `
  select where exists (select from log_totals where width = ${HOUR} and events > 0)
    or exists (select from ${ALL_CHANGES} where events > 0)`;

/** The counts of the whole installation. They go on counting what deleted workspaces were sent. */
@Injectable()
export class Totals {
  constructor(private readonly pool: LogPool) {}

  /**
   * By the start of each bucket that has any. `width` is whole hours, or whole minutes if `since` is
   * within the last two days, and `since` is a multiple of it.
   */
  async overTime(since: number, width: number): Promise<Map<number, Tally>> {
    const values = [width % HOUR === 0 ? HOUR : MINUTE, since, width];
    const { rows } = await this.pool.query<Tally & { start: number }>(SHARED, OVER_TIME, values);
    return new Map(rows.map(({ start, ...tally }) => [start, tally]));
  }

  /** The deliveries that are unfinished now. */
  async backlog(): Promise<Backlog> {
    return (await this.pool.query<Backlog>(SHARED, BACKLOG)).rows[0] as Backlog;
  }

  /** Whether any event was ever logged. */
  async hasEvents(): Promise<boolean> {
    return Boolean((await this.pool.query(SHARED, HAS_EVENTS)).rowCount);
  }
}
