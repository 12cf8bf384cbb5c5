import { Outage } from '@hookjet/errors';
import { type ClientBase, DatabaseError, type Pool } from 'pg';
import {
  attachTables,
  createTables,
  mayDropSegments,
  type Segment,
  SEGMENTED,
  type SegmentedTable,
  tableOf,
  takeTurnToAdd,
} from '../tables/segments';
import { CUTOFFS, cutoffValues, DELIVERY_EXPIRED, EVENT_EXPIRED, type Retentions } from './cutoffs';
import { markExpiryOfTable } from './expiry-marks';

/** Enough to tell a segment that is nearly all expired from one that is not. */
const SAMPLE_PAGES = 200;
/** For a batch of the projector's, which no reader waits behind. */
const WRITERS_PATIENCE = '5s';
/** Readers line up behind this wait. It ends before Postgres fails a writer for a deadlock. */
const READERS_PATIENCE = '500ms';
const SWAP_TRIES = 4;
const LOCK_NOT_AVAILABLE = '55P03';

/** Such a writer holds the whole table already, so each of us would wait for the other. */
const WAITING_WRITERS = `
  select from pg_locks where not granted and mode = 'RowExclusiveLock'
    and pg_backend_pid() = any(pg_blocking_pids(pid))`;

/** What was deleted has no owner to join, and so is not kept. */
const keptDeliveries = (from: string): string => `
  select d.* from ${from}
  join endpoints p on p.uid = d.endpoint_uid join workspaces w on w.uid = p.workspace_uid
  left join cutoffs c on c.profile = coalesce(p.profile, w.profile)
  where (${DELIVERY_EXPIRED}) is not true`;

/** Those that stay whether or not they have a delivery. */
const keptEvents = (from: string): string => `
  select e.* from ${from} join workspaces w on w.uid = e.workspace_uid
  left join cutoffs c on c.profile = w.profile
  where (${EVENT_EXPIRED}) is not true`;

export interface SegmentSize {
  readonly bytes: number;
  /** About how much of it has not expired. */
  readonly keptBytes: number;
}

/** From a sample. It only chooses how the segment is cleared, and never what is kept. */
export async function measureSegment(
  pool: Pool,
  segment: Segment,
  retentions: Retentions,
): Promise<SegmentSize> {
  const sample = (table: SegmentedTable): string => `
    select * from ${tableOf(table, segment)} tablesample system (least(100,
      ${100 * SAMPLE_PAGES} * 8192.0 / (1 + pg_relation_size('${tableOf(table, segment)}'))))`;
  const share = (kept: string, all: string): string =>
    `(select count(*) from (${kept}) as kept)::float8 / greatest(1, (select count(*) from ${all}))`;
  const sizes = SEGMENTED.map((table) => `pg_total_relation_size('${tableOf(table, segment)}')`);
  const { rows } = await pool.query<{ bytes: number; share: number }>(
    `with ${CUTOFFS}, some_deliveries as (${sample('log_deliveries')}),
      some_events as (${sample('log_events')})
    select (${sizes.join(' + ')})::float8 as bytes, greatest(
      ${share(keptDeliveries('some_deliveries d'), 'some_deliveries')},
      ${share(keptEvents('some_events e'), 'some_events')}) as share`,
    cutoffValues(retentions, Date.now()),
  );
  const { bytes = 0, share: kept = 0 } = rows[0] ?? {};
  return { bytes, keptBytes: bytes * kept };
}

/** Resolves to whether anything was kept. The large tables are read only for what is. */
async function copyKeptRows(
  client: ClientBase,
  [from, to]: [Segment, Segment],
  cutoffs: unknown[],
): Promise<boolean> {
  const copy = async (table: SegmentedTable, rows: string, values?: unknown[]): Promise<number> => {
    const insert = `insert into ${tableOf(table, to)} ${rows} on conflict do nothing`;
    return (
      (await client.query(values ? `with ${CUTOFFS} ${insert}` : insert, values)).rowCount ?? 0
    );
  };
  const used = (table: SegmentedTable, key: string, keys: string): string => `
    select t.* from (${keys}) as keys, lateral (
      select * from ${tableOf(table, from)} where (workspace_uid, ${key}) = (keys.*) offset 0) as t`;
  const deliveries = tableOf('log_deliveries', to);
  const stamps = `select distinct workspace_uid, stamp from ${deliveries}`;
  const acceptances = `select workspace_uid, acceptance from ${tableOf('log_events', to)}`;
  const redelivered = `
    select distinct workspace_uid, redelivery_of from log_deliveries where redelivery_of is not null`;

  const kept =
    (await copy(
      'log_deliveries',
      keptDeliveries(`${tableOf('log_deliveries', from)} d`),
      cutoffs,
    )) +
    (await copy('log_events', keptEvents(`${tableOf('log_events', from)} e`), cutoffs)) +
    (await copy('log_events', used('log_events', 'acceptance', `${stamps} union ${redelivered}`)));
  if (kept === 0) return false;
  const bodies = `select distinct workspace_uid, stamp, body_key from ${deliveries}`;
  await copy('log_bodies', used('log_bodies', 'stamp, body_key', bodies));
  await copy('log_recipients', used('log_recipients', 'acceptance', acceptances));
  await copy('log_contents', used('log_contents', 'acceptance', `${stamps} union ${acceptances}`));
  return true;
}

async function lockWholeLog(client: ClientBase): Promise<void> {
  await client.query(`set local lock_timeout = '${READERS_PATIENCE}'; savepoint swap`);
  for (let tries = 1; ; tries++) {
    if ((await client.query(WAITING_WRITERS)).rowCount)
      throw new Outage('a write to these segments goes first');
    try {
      await client.query(`lock table ${SEGMENTED.map((table) => `only ${table}`).join(', ')}`);
      return;
    } catch (error) {
      const isBusy = error instanceof DatabaseError && error.code === LOCK_NOT_AVAILABLE;
      if (!isBusy || tries === SWAP_TRIES) throw error;
      await client.query('rollback to swap');
    }
  }
}

/**
 * Drops neighbouring segments, in the caller's transaction. What has not expired in them moves to
 * one new segment. Only writes to these segments wait for the copy; readers wait for the swap alone.
 * Every event in them must have its decision in the log, since content without one is dropped.
 */
export async function rewriteSegments(
  client: ClientBase,
  old: readonly [Segment, ...Segment[]],
  retentions: Retentions,
): Promise<void> {
  if (!(await mayDropSegments(client))) return;
  const tables = old.flatMap((segment) => SEGMENTED.map((table) => tableOf(table, segment)));
  const [starts, ends] = [old[0].starts, Math.max(...old.map((segment) => segment.ends))];
  await client.query(`set local lock_timeout = '${WRITERS_PATIENCE}'`);
  await client.query('delete from log_segments where id = any($1)', [old.map(({ id }) => id)]);
  await client.query(`lock table ${tables.join(', ')} in exclusive mode`);
  const added = await client.query<Segment>(
    'insert into log_segments (starts, ends) values ($1, $2) returning id::float8',
    [starts, ends],
  );
  const rest = { id: added.rows[0]?.id ?? 0, starts, ends };

  await createTables(client, rest);
  const cutoffs = cutoffValues(retentions, Date.now());
  let isKept = false;
  for (const each of old) {
    await client.query(markExpiryOfTable(tableOf('log_events', each)), cutoffs);
    isKept = (await copyKeptRows(client, [each, rest], cutoffs)) || isKept;
  }

  await takeTurnToAdd(client);
  const inside = 'select from log_segments where starts < $2 and ends > $1';
  if ((await client.query(inside, [starts, ends])).rowCount !== 1) {
    throw new Outage('late facts have made a segment between those that were to be joined');
  }
  await lockWholeLog(client);
  await client.query(`drop table ${tables.join(', ')}`);
  if (isKept) return attachTables(client, rest);
  await client.query(`drop table ${SEGMENTED.map((table) => tableOf(table, rest)).join(', ')}`);
  await client.query('delete from log_segments where id = $1', [rest.id]);
}
