import { firstStampAt, SHARED, type WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { QueryConfig } from 'pg';
import { IN_ANY_STATE, STATES } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { Conditions } from './conditions';
import { HOUR, MINUTE, MINUTES_READ_MS, type Piece, piecesOf, QUARTER } from './counts';
import { ALL_CHANGES } from './totals';

/** Nothing was logged before this, and since then every zone's day has begun on a quarter of an hour. */
const DAWN = Date.UTC(2000, 0);
const MEASURES = ['events', 'deliveries', 'attempts', 'succeeded', 'dead'] as const;

export interface UsageRow extends Record<(typeof MEASURES)[number], number> {
  /** Its id. */
  readonly workspace: string;
  readonly start: number;
}

export interface UsageSearch {
  readonly since: number;
  readonly until: number;
  /** Of the buckets that cover the period, in order. Each is on a whole minute. */
  readonly starts: readonly number[];
  readonly workspace?: WorkspaceUid;
}

/** The period divides a rollup, and the rows that could say how are no longer all in the log. */
export class TooFine extends Error {
  constructor(readonly field: 'since' | 'until' | 'bucket') {
    super(`${field} is finer than the counts that are kept`);
  }
}

const OF_ROLLUP = `start, events, ${STATES.join(' + ')} as deliveries, attempts, succeeded, dead`;
const SUMS = MEASURES.map((measure) => `sum(${measure})::float8 as ${measure}`).join(', ');

/** Rollups and the changes that have yet to join them. One statement sees each count in just one. */
function counted({ since, until, width }: Required<Piece>): string {
  const within = `workspace_uid = w.uid and start >= ${since} and start < ${until}`;
  const widths = width === QUARTER ? [MINUTE, QUARTER] : [width];
  return `
    select ${OF_ROLLUP} from log_counts where ${within} and endpoint_uid = 0 and width in (${widths.join()})
    union all select ${OF_ROLLUP} from log_count_changes where ${within}`;
}

/**
 * A piece that is finer than the rollups is counted from rows. That is exact if the rows of the
 * rollups around it still add up to those, and otherwise it is `lost`. A workspace that was created
 * within the piece needs no rows.
 */
function countedFromRows({ since, until }: Piece, now: number): string {
  const width = since - MINUTE >= now - MINUTES_READ_MS ? MINUTE : QUARTER;
  const around = {
    since: Math.floor(since / width) * width,
    until: Math.ceil(until / width) * width,
    width,
  };
  const between = (stamp: string, piece: Piece): string =>
    `${stamp} >= '${firstStampAt(piece.since)}' and ${stamp} < '${firstStampAt(piece.until)}'`;
  const isWhole = `(${until === around.until} and w.created_at >= to_timestamp(${since / 1000}))`;
  const isNeeded = `workspace_uid = w.uid and rolled.events is not null and not ${isWhole}`;
  const measures = MEASURES.map(
    (it) => `case when ${isWhole} then rolled.${it} else coalesce(logged.${it}, 0) end as ${it}`,
  );
  return `
    select ${since} as start, ${measures.join(', ')},
      case when not ${isWhole} and logged.around <> rolled.events + rolled.deliveries then ${since} end as lost
    from (select ${SUMS} from (${counted(around)}) as counted) as rolled, lateral (
      select count(*) as around, ${MEASURES.map((it) => `sum(${it}) filter (where inside) as ${it}`).join(', ')}
      from (
        select ${between('acceptance', { since, until })} as inside,
          1 as events, 0 as deliveries, 0 as attempts, 0 as succeeded, 0 as dead
        from log_events where ${isNeeded} and ${between('acceptance', around)}
        union all
        select ${between('stamp', { since, until })}, 0, 1, attempt_count,
          (state = 'succeeded')::int, (state = 'dead')::int
        from log_deliveries where ${isNeeded} and ${IN_ANY_STATE} and ${between('stamp', around)}) as each
      ) as logged
    where rolled.events is not null and w.created_at < to_timestamp(${until / 1000})`;
}

/** The period in the widest rollups that no bucket divides. It is at most seven pieces. */
function piecesFor({ since, until, starts }: UsageSearch, now: number): Piece[] {
  const edges = starts.slice(1).filter((start) => start > DAWN);
  const widths = [HOUR, QUARTER, MINUTE].filter((width) => edges.every((it) => it % width === 0));
  if (!widths.includes(QUARTER) && since - MINUTE < now - MINUTES_READ_MS) {
    throw new TooFine('bucket');
  }
  // Nothing has been made after now, so a later end divides no rollup.
  const end = until > now ? Math.ceil(until / MINUTE) * MINUTE : until;
  return piecesOf([Math.max(since, DAWN), end], now, widths);
}

const partOf = (piece: Piece, now: number): string =>
  piece.width
    ? `select *, null::int8 as lost from (${counted({ ...piece, width: piece.width })}) as counted`
    : countedFromRows(piece, now);

/** Spares a walk over every workspace for a period in which the installation did nothing. */
function anyUseIn({ since, until }: UsageSearch): string {
  const within = `start >= ${Math.floor(since / HOUR) * HOUR} and start < ${until}`;
  return `(exists (select from log_totals where width = ${HOUR} and ${within})
    or exists (select from ${ALL_CHANGES} where ${within}))`;
}

type After = Pick<UsageRow, 'workspace' | 'start'>;

/** It walks the workspaces in order, and stops when the page is full. */
function usageQuery(
  search: UsageSearch,
  parts: readonly string[],
  { after, limit, onlyLost }: { after?: After; limit: number; onlyLost?: boolean },
): QueryConfig {
  const where = new Conditions([search.starts])
    .addSql(anyUseIn(search))
    .addSql(onlyLost ? 'lost is not null' : '(events <> 0 or deliveries <> 0 or lost is not null)')
    .add('w.uid =', search.workspace);
  if (after) {
    const id = where.bind(after.workspace);
    where.addSql(`w.id >= ${id} and (w.id > ${id} or start > ${where.bind(after.start)})`);
  }
  const text = `
    select w.id as workspace, used.* from workspaces w, lateral (
      select ($1::int8[])[width_bucket(start::int8, $1::int8[])]::float8 as start, ${SUMS},
        min(lost)::float8 as lost
      from (${parts.join(' union all ')}) as parts group by 1) as used
    where ${where.sql} order by w.id, start limit ${limit}`;
  return { text, values: where.values };
}

/** What each workspace has used, by the time at which its events and deliveries were made. */
@Injectable()
export class Usage {
  constructor(private readonly pool: LogPool) {}

  /** By workspace and then by time, without the buckets that are empty. Throws `TooFine`. */
  list(search: UsageSearch, limit: number, after?: After): Promise<UsageRow[]> {
    const now = Date.now();
    const parts = piecesFor(search, now).map((piece) => partOf(piece, now));
    return this.read(search, parts, { after, limit });
  }

  /** Throws `TooFine` if any page of the list would. */
  async requireExact(search: UsageSearch): Promise<void> {
    const now = Date.now();
    const fine = piecesFor(search, now).filter(({ width }) => !width);
    const parts = fine.map((piece) => partOf(piece, now));
    await this.read(search, parts, { limit: 1, onlyLost: true });
  }

  private async read(...[search, parts, page]: Parameters<typeof usageQuery>): Promise<UsageRow[]> {
    if (parts.length === 0) return [];
    const { rows } = await this.pool.query<UsageRow & { lost: number | null }>(
      SHARED,
      usageQuery(search, parts, page),
    );
    return rows.map(({ lost, ...row }) => {
      if (lost === null) return row;
      throw new TooFine(lost === search.since && lost % QUARTER !== 0 ? 'since' : 'until');
    });
  }
}
