import {
  type DeliveryState,
  type EndpointUid,
  firstStampAt,
  timeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { IN_ANY_STATE, STATES, toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';

// `log_counts` has counts for each endpoint and each workspace, by minute and by hour. The latest
// changes to them are still in `log_count_changes`.
// Old minutes are joined into quarters of an hour, since every time zone's day begins on one.

export const MINUTE = 60_000;
export const QUARTER = 15 * MINUTE;
export const HOUR = 3_600_000;
/** A minute has rollups of its own for this long. */
export const MINUTES_KEPT_MS = 48 * HOUR;
/** Our clock and the database's may differ. */
export const MINUTES_READ_MS = MINUTES_KEPT_MS - HOUR;
const WHOLE_WORKSPACE = 0;

export type Span = readonly [since: number, until: number];

export interface StateCount {
  /** Of the span that it counts. */
  readonly index: number;
  readonly state: DeliveryState;
  readonly count: number;
}

/** A part of a span that is whole hours, quarters or minutes. Without a `width`, its rows are counted. */
export interface Piece {
  readonly since: number;
  readonly until: number;
  readonly width?: number;
}

export function piecesOf(
  [since, until]: Span,
  now: number,
  widths = [HOUR, QUARTER, MINUTE],
): Piece[] {
  if (since >= until) return [];
  const [width, ...finer] = widths;
  if (!width) return [{ since, until }];
  const first =
    Math.ceil(Math.max(since, width === MINUTE ? now - MINUTES_READ_MS : 0) / width) * width;
  const last = Math.floor(until / width) * width;
  if (first >= last) return piecesOf([since, until], now, finer);
  return [
    ...piecesOf([since, first], now, finer),
    { since: first, until: last, width },
    ...piecesOf([last, until], now, finer),
  ];
}

/** A quarter's count is in its own row, or still in those of its minutes, or partly in each. */
const FROM_COUNTS = `
  with changes as materialized (
    select start, ${STATES.map((state) => `sum(${state}) as ${state}`).join(', ')} from log_count_changes
    where workspace_uid = $1 and (endpoint_uid = any($6::int8[]) or ${WHOLE_WORKSPACE} = any($6))
    group by start)
  select piece.index, tally.state, tally.count::float8
  from unnest($2::int[], $3::int8[], $4::int8[], $5::int[]) as piece (index, since, until, width),
    lateral (
      select array[${STATES.map((state) => `sum(${state})`).join(', ')}] as counts from (
        select start, ${STATES.join(', ')} from log_counts
        where workspace_uid = $1 and endpoint_uid = any($6)
          and width = any(array[piece.width, case piece.width when ${QUARTER} then ${MINUTE} end])
        union all table changes) as counted
      where start >= piece.since and start < piece.until) as sums,
    unnest('{${STATES.join()}}'::text[], sums.counts) as tally (state, count)
  where tally.count > 0`;

/** $5 and $6 bound all the pieces, so that the plan leaves out the other segments. */
const fromRows = (test: string): string => `
  select piece.index, tally.*
  from unnest($2::int[], $3::uuid[], $4::uuid[]) as piece (index, since, until), lateral (
    select state, count(*)::float8 as count from log_deliveries
    where workspace_uid = $1 and ${test} and stamp >= $5 and stamp < $6
      and stamp >= piece.since and stamp < piece.until
    group by state) as tally`;

const OLDEST = `select stamp from log_deliveries where endpoint_uid = $1 and stamp >= $2 order by 1 limit 1`;

/** Counts for charts and totals. They come from the rollups, and from rows only for what is finer than those. */
@Injectable()
export class Counts {
  constructor(private readonly pool: LogPool) {}

  /**
   * An endpoint's deliveries since a time within its retention. It starts at the oldest that the log
   * has, since the rollups also count those that expired while the retention was shorter.
   */
  async total(
    workspace: WorkspaceUid,
    endpoint: EndpointUid,
    { since, states = STATES }: { since: Date; states?: readonly DeliveryState[] },
  ): Promise<number> {
    const values = [endpoint, firstStampAt(since.getTime())];
    const [oldest] = (await this.pool.query<{ stamp: string }>(workspace, OLDEST, values)).rows;
    if (!oldest) return 0;
    const span = [timeOf(toStamp(oldest.stamp)), Math.ceil(Date.now() / HOUR + 1) * HOUR] as const;
    const counts = await this.byState(workspace, [span], [endpoint]);
    return counts.reduce((sum, { state, count }) => sum + (states.includes(state) ? count : 0), 0);
  }

  /** Of the deliveries made in each span, to these endpoints or else to all. The spans are in order. */
  async byState(
    workspace: WorkspaceUid,
    spans: readonly Span[],
    endpoints?: readonly EndpointUid[],
  ): Promise<StateCount[]> {
    const now = Date.now();
    const pieces = spans.flatMap((span, index) =>
      piecesOf(span, now).map((piece) => ({ ...piece, index })),
    );
    const whole = pieces.filter(({ width }) => width);
    const { rows } = await this.pool.query<StateCount>(workspace, FROM_COUNTS, [
      workspace,
      ...(['index', 'since', 'until', 'width'] as const).map((key) => whole.map((it) => it[key])),
      endpoints ?? [WHOLE_WORKSPACE],
    ]);

    const rest = pieces.filter(({ width }) => !width);
    if (rest.length === 0) return rows;
    const sinces = rest.map(({ since }) => firstStampAt(since));
    const untils = rest.map(({ until }) => firstStampAt(until));
    const counted = await this.pool.query<StateCount>(
      workspace,
      fromRows(endpoints ? 'endpoint_uid = any($7)' : IN_ANY_STATE),
      [
        ...[workspace, rest.map(({ index }) => index), sinces, untils, sinces[0], untils.at(-1)],
        ...(endpoints ? [endpoints] : []),
      ],
    );
    return [...rows, ...counted.rows];
  }
}
