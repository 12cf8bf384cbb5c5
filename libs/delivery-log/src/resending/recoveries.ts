import {
  type Delivery,
  type EndpointUid,
  firstStampAt,
  newStamp,
  type Stamp,
  timeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { Conditions } from '../reading/conditions';
import { TEST_BODY_KEY, toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { type BodyColumns, bodyOf, STORED_BODY } from '../tables/stored-body';
import { type DeliveryColumns, storedDeliveryOf } from '../tables/stored-delivery';
import { bestOfOthers } from './event-states';
import type { Target } from './new-delivery';

/** Of each state: the newest failures that a count looks at, so that its cost is bounded. */
const MOST_COUNTED = 2000;
const BATCH = 500;
const BATCH_BYTES = 4 * 1024 * 1024;

export interface Recovery {
  readonly id: Stamp;
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
  readonly since: number;
  readonly until: number;
  /** Set if `since` is before it: what had ended by then had left the log. */
  readonly retentionCutoff: number | null;
  readonly total: number;
  /** The last delivery that has been planned. */
  readonly position: Stamp | null;
  readonly phase: 'queuing' | 'queued' | 'cancelled';
}

/** A delivery that was missed, and the stamp under which it goes again. */
export interface PlannedDelivery {
  readonly source: Delivery;
  readonly stamp: Stamp;
  readonly body: Buffer;
}

interface RecoveryColumns {
  id: string;
  workspace_uid: string;
  endpoint_uid: string;
  since: string;
  until: string;
  retention_cutoff: string | null;
  total: number;
  position: string | null;
  phase: Recovery['phase'];
}

const recoveryOf = (row: RecoveryColumns): Recovery => ({
  id: toStamp(row.id),
  workspace: Number(row.workspace_uid) as WorkspaceUid,
  endpoint: Number(row.endpoint_uid) as EndpointUid,
  since: Number(row.since),
  until: Number(row.until),
  retentionCutoff: row.retention_cutoff === null ? null : Number(row.retention_cutoff),
  total: row.total,
  position: row.position === null ? null : toStamp(row.position),
  phase: row.phase,
});

/**
 * An endpoint's first deliveries that never got through, and that no redelivery has made good, is
 * still trying to, or has tried to since this recovery was asked for.
 *
 * $1 workspace, $2 endpoint, $3 after this stamp, $4 before this stamp, $5 the recovery's id.
 */
const missedAs = (state: 'dead' | 'cancelled'): string => `
  select d.stamp from log_deliveries d
  where d.workspace_uid = $1 and d.endpoint_uid = $2 and d.state = '${state}'
    and d.stamp > $3 and d.stamp < $4
    and d.redelivery_of is null and d.body_key <> '${TEST_BODY_KEY}' and d.erased is null
    and not exists (
      select from log_deliveries again
      where again.workspace_uid = d.workspace_uid and again.event_id = d.event_id
        and again.redelivery_of = d.stamp and again.endpoint_uid + 0 = d.endpoint_uid
        and (again.state not in ('dead', 'cancelled') or again.stamp > $5) offset 0)`;

const both = (tail: string): string =>
  `((${missedAs('dead')} ${tail}) union all (${missedAs('cancelled')} ${tail})) as missed`;

const COUNT_MISSED = `select count(*)::int from ${both('')}`;

function oldestMissed(limit: number): string {
  const oldest = `order by stamp limit ${limit}`;
  return `select stamp from ${both(oldest)} ${oldest}`;
}

/** A redelivery that failed stands for its first delivery, which may be much older. */
const RECENTLY_MISSED = `
  with failures as (
    select wanted, d.* from unnest('{dead,cancelled}'::text[]) as wanted, lateral (
      select workspace_uid, endpoint_uid, stamp, redelivery_of, event_id, body_key, erased
      from log_deliveries
      where workspace_uid + 0 = $1 and endpoint_uid = $2 and state = wanted and state <> 'succeeded'
        and stamp > $3
      order by stamp desc limit ${MOST_COUNTED}) as d),
  missed as (
    select distinct coalesce(redelivery_of, stamp) as first from failures d
    where coalesce(redelivery_of, stamp) > $3 and body_key <> '${TEST_BODY_KEY}' and erased is null
      and ${bestOfOthers('d')} is null
      and (redelivery_of is null or exists (
        select from log_deliveries where endpoint_uid = $2 and stamp = d.redelivery_of offset 0)))
  select (select count(*)::int from missed) as total,
    (select first from missed order by first limit 1) as oldest,
    not exists (select from failures group by wanted having count(*) = ${MOST_COUNTED}) as is_whole`;

const OLDEST_FAILURE = `
  select stamp from unnest('{dead,cancelled}'::text[]) as wanted, lateral (
    select stamp from log_deliveries
    where workspace_uid + 0 = $1 and endpoint_uid = $2 and state = wanted and state <> 'succeeded'
      and stamp > $3
    order by stamp limit 1) as oldest
  order by stamp limit 1`;

/** What a recovery would send. */
export interface Missed {
  readonly total: number;
  /** False if only the newest failures were looked at. */
  readonly isWhole: boolean;
  /** No missed event is older. */
  readonly since: number | null;
}

export type RecoveryTally = Record<
  'queued' | 'succeeded' | 'retrying' | 'failed' | 'untried',
  number
>;

const START = `
  insert into recoveries (workspace_uid, endpoint_uid, id, since, until, retention_cutoff, total)
  values ($1, $2, $5, $6, $7, $8, (${COUNT_MISSED})) returning *`;

/**
 * A delivery that is not in the log is on its way there, unless it is old enough to have left. One
 * that was given up counts as what has become of its event since.
 */
const TALLY = `
  select count(*)::int as queued,
    count(*) filter (where standing = 'succeeded')::int as succeeded,
    count(*) filter (where standing = 'unfinished')::int as retrying,
    count(*) filter (where standing = 'failed')::int as failed,
    count(*) filter (where standing = 'untried')::int as untried
  from (
    select case
      when d.state is null then case when i.stamp > $3 then 'untried' end
      when d.state = 'succeeded' then 'succeeded'
      when d.state in ('dead', 'cancelled') then coalesce(${bestOfOthers('d')}, 'failed')
      when (d.state, d.attempt_count) in (('pending', 0), ('delivering', 1)) then 'untried'
      else 'unfinished' end as standing
    from recovery_items i left join log_deliveries d on d.endpoint_uid = $2 and d.stamp = i.stamp
    where i.recovery_id = $1 and i.sent offset 0) as items`;

/** One at a time for each endpoint, so that a second finds what the first has sent. */
const NEXT = `
  select distinct on (endpoint_uid) * from recoveries where phase = 'queuing'
  order by endpoint_uid, id`;

const PLAN = `
  with planned as (
    insert into recovery_items (recovery_id, source, stamp)
    select $1, unnest($2::uuid[]), unnest($3::uuid[]))
  update recoveries set position = $4 where id = $1`;

const UNSENT = `
  select * from (
    select d.*, stored.*, i.stamp as new_stamp,
      sum(bytes) over (order by i.source) - bytes as bytes_before
    from recovery_items i
    join log_deliveries d on d.endpoint_uid = $2 and d.stamp = i.source, ${STORED_BODY}
    where i.recovery_id = $1 and not i.sent) as unsent
  where bytes_before < ${BATCH_BYTES} order by stamp`;

const MARK_SENT =
  'update recovery_items set sent = true where recovery_id = $1 and source = any($2)';

/** Items that are still unsent have expired meanwhile, or their endpoint is off. */
const END = `
  with dropped as (delete from recovery_items where recovery_id = $1 and not sent)
  update recoveries set phase = $2, total = case when $2 = 'cancelled' then total
    else (select count(*) from recovery_items where recovery_id = $1 and sent) end
  where id = $1`;

/** Requests to send again what an endpoint missed, and how far each has come. */
@Injectable()
export class Recoveries {
  constructor(
    private readonly database: Database,
    private readonly logPool: LogPool,
  ) {}

  async add(wanted: Omit<Recovery, 'total' | 'position' | 'phase'>): Promise<Recovery> {
    const { id, workspace, endpoint, since, until, retentionCutoff } = wanted;
    const period = [firstStampAt(since), firstStampAt(until)];
    const values = [workspace, endpoint, ...period, id, since, until, retentionCutoff];
    const { rows } = await this.logPool.query<RecoveryColumns>(workspace, START, values);
    return recoveryOf(rows[0] as RecoveryColumns);
  }

  async missed({ workspace, endpoint }: Target, since = 0): Promise<Missed> {
    type Row = { total: number; oldest: string | null; is_whole: boolean };
    const values = [workspace.uid, endpoint.uid, firstStampAt(since)];
    const { rows } = await this.logPool.query<Row>(workspace.uid, RECENTLY_MISSED, values);
    const { total, oldest, is_whole: isWhole } = rows[0] as Row;
    const first = isWhole
      ? oldest
      : (await this.logPool.query<{ stamp: string }>(workspace.uid, OLDEST_FAILURE, values)).rows[0]
          ?.stamp;
    return { total, isWhole, since: first ? timeOf(toStamp(first)) : null };
  }

  /** Newest first. */
  list(
    { workspace, endpoint }: Target,
    { id, after }: { id?: string; after?: Stamp },
    limit: number,
  ): Promise<Recovery[]> {
    const where = new Conditions()
      .add('workspace_uid =', workspace.uid)
      .add('endpoint_uid =', endpoint.uid)
      .add('id =', id)
      .add('id <', after);
    const text = `select * from recoveries where ${where.sql} order by id desc limit ${limit}`;
    return this.read(text, where.values);
  }

  /** Deliveries that were made before `keptSince` may have left the log. */
  async tally({ id, workspace, endpoint }: Recovery, keptSince: number): Promise<RecoveryTally> {
    const values = [id, endpoint, firstStampAt(keptSince)];
    return (await this.logPool.query<RecoveryTally>(workspace, TALLY, values))
      .rows[0] as RecoveryTally;
  }

  /** Those whose turn it is. */
  due(): Promise<Recovery[]> {
    return this.read(NEXT);
  }

  /** Gives the next batch its stamps. False if nothing is left. */
  async plan({ id, workspace, endpoint, position, since, until }: Recovery): Promise<boolean> {
    const { pool } = this.database;
    const values = [workspace, endpoint, position ?? firstStampAt(since), firstStampAt(until), id];
    const { rows } = await pool.query<{ stamp: string }>(oldestMissed(BATCH), values);
    const sources = rows.map((row) => row.stamp);
    if (!sources.length) return false;
    await pool.query(PLAN, [id, sources, sources.map(() => newStamp()), sources.at(-1)]);
    return true;
  }

  async unsent({ id, endpoint }: Recovery): Promise<PlannedDelivery[]> {
    type Row = DeliveryColumns & BodyColumns & { new_stamp: string };
    return (await this.database.pool.query<Row>(UNSENT, [id, endpoint])).rows.map((row) => ({
      source: storedDeliveryOf(row).delivery,
      stamp: toStamp(row.new_stamp),
      body: bodyOf(row),
    }));
  }

  async markSent({ id }: Recovery, sent: readonly PlannedDelivery[]): Promise<void> {
    await this.database.pool.query(MARK_SENT, [id, sent.map(({ source }) => source.stamp)]);
  }

  async end({ id }: Recovery, phase: 'queued' | 'cancelled'): Promise<void> {
    await this.database.pool.query(END, [id, phase]);
  }

  private async read(text: string, values?: unknown[]): Promise<Recovery[]> {
    return (await this.database.pool.query<RecoveryColumns>(text, values)).rows.map(recoveryOf);
  }
}
