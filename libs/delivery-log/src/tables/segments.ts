import { firstStampAt } from '@hookjet/records';
import type { ClientBase, Pool } from 'pg';
import { binaryArray } from './binary-values';

/** The tables that are partitioned by time, in the order in which everyone locks them. */
export const SEGMENTED = [
  'log_contents',
  'log_bodies',
  'log_events',
  'log_recipients',
  'log_deliveries',
] as const;

export type SegmentedTable = (typeof SEGMENTED)[number];

/** A stretch of time, from one whole second up to another, that has a partition of each table. */
export interface Segment {
  readonly id: number;
  readonly starts: number;
  readonly ends: number;
}

const SECOND = 1000;
/** A stamp has 48 bits for its time. */
const END_OF_TIME = 2 ** 48;
/** A segment for late facts spans this share of their age, so an old backlog needs few of them. */
const SHARE_OF_AGE = 1 / 32;

const COLUMNS = 'id::float8, starts::float8, ends::float8';

const HOLD = `
  select ${COLUMNS} from log_segments
  where exists (select from unnest($1::int8[]) as time where time >= starts and time < ends)
  for key share`;

/** The stretch from $2 to $3, less whatever of it lies beyond the nearest segments around $1. */
const ADD_AROUND = `
  insert into log_segments (starts, ends) values (
    greatest($2, (select max(ends) from log_segments where ends <= $1)),
    least($3, (select min(starts) from log_segments where starts > $1)))
  returning ${COLUMNS}`;

export const tableOf = (table: SegmentedTable, { id }: Pick<Segment, 'id'>): string =>
  `${table}_${id}`;

export const covers = ({ starts, ends }: Segment, time: number): boolean =>
  time >= starts && time < ends;

/** Oldest first. */
export async function listSegments(client: ClientBase | Pool): Promise<Segment[]> {
  return (await client.query<Segment>(`select ${COLUMNS} from log_segments order by 2`)).rows;
}

/** Whoever adds a segment takes this turn first, so that no two overlap. */
export async function takeTurnToAdd(client: ClientBase): Promise<void> {
  await client.query(`select pg_advisory_xact_lock(hashtext('hookjet segments'))`);
}

const BACKUP_LOCK = `hashtext('hookjet backup')`;

/** For a snapshot, before its first query: it would not see rows that move to another segment. */
export async function keepSegments(client: ClientBase): Promise<void> {
  await client.query(`lock table ${SEGMENTED.join(', ')} in access share mode`);
  await client.query(`select pg_advisory_xact_lock_shared(${BACKUP_LOCK})`);
}

/** False during a backup. A drop would wait for that, and every reader of the log behind the drop. */
export async function mayDropSegments(client: ClientBase): Promise<boolean> {
  const { rowCount } = await client.query(`select where pg_try_advisory_xact_lock(${BACKUP_LOCK})`);
  return rowCount === 1;
}

/** They are not part of the log until they are attached. */
export async function createTables(client: ClientBase, segment: Segment): Promise<void> {
  const create = (table: SegmentedTable): string =>
    `create table ${tableOf(table, segment)} (like ${table} including all)`;
  // The parent lacks this index: to build it on the first release's rows would lock them for long.
  const byEndpointAndType = `create index on ${tableOf('log_deliveries', segment)} (endpoint_uid, event_type, stamp)`;
  await client.query([...SEGMENTED.map(create), byEndpointAndType].join(';'));
}

/** Unlike `create table … partition of`, it keeps no reader or writer waiting. */
export async function attachTables(client: ClientBase, segment: Segment): Promise<void> {
  const from = `'${firstStampAt(segment.starts)}'`;
  const to = segment.ends < END_OF_TIME ? `'${firstStampAt(segment.ends)}'` : 'maxvalue';
  const attach = (table: SegmentedTable): string =>
    `alter table ${table} attach partition ${tableOf(table, segment)} for values from (${from}) to (${to})`;
  await client.query(SEGMENTED.map(attach).join(';'));
}

async function addAround(client: ClientBase, time: number, usualSpan: number): Promise<Segment> {
  const wanted = Math.max(usualSpan, Math.abs(Date.now() - time) * SHARE_OF_AGE);
  const span = Math.ceil(wanted / SECOND) * SECOND;
  const starts = Math.floor(time / span) * span;
  const { rows } = await client.query<Segment>(ADD_AROUND, [time, starts, starts + span]);
  const segment = rows[0] as Segment;
  await createTables(client, segment);
  await attachTables(client, segment);
  return segment;
}

/**
 * The segments for rows of these times, made if need be. None of them is dropped before the caller's
 * transaction ends. Call it before the first write, so as not to hold a table while it waits.
 */
export async function holdSegments(
  client: ClientBase,
  times: readonly number[],
  usualSpan: () => Promise<number>,
): Promise<Segment[]> {
  const seconds = [...new Set(times.map((time) => Math.floor(time / SECOND) * SECOND))];
  if (seconds.length === 0) return [];
  const hold = async (): Promise<Segment[]> =>
    (await client.query<Segment>(HOLD, [binaryArray('int8', seconds)])).rows;
  let held = await hold();
  const isMissing = (time: number): boolean => !held.some((segment) => covers(segment, time));
  if (!seconds.some(isMissing)) return held;

  await takeTurnToAdd(client);
  held = await hold();
  const span = await usualSpan();
  for (const time of seconds) if (isMissing(time)) held.push(await addAround(client, time, span));
  return held;
}
