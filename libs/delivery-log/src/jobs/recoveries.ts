import type { EndpointSnapshot } from '@hookjet/directory';
import {
  type Delivery,
  type EndpointUid,
  firstStampAt,
  newStamp,
  type Stamp,
  type WorkspaceUid,
} from '@hookjet/records';
import { Database } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { ClientBase } from 'pg';
import { Conditions } from '../reading/conditions';
import { bestOfOthers } from '../resending/event-states';
import type { Target } from '../resending/new-delivery';
import { toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { isSendable } from '../tables/sendable';
import { type BodyColumns, bodyOf, STORED_BODY } from '../tables/stored-body';
import { type DeliveryColumns, storedDeliveryOf } from '../tables/stored-delivery';
import type { Job, OpenJob } from './jobs';
import { nextMissed } from './missed-deliveries';
import type { Room } from './replay-walk';

/** One endpoint's part of a job. A job for that endpoint alone has one, with the job's own id. */
export interface Recovery {
  readonly id: Stamp;
  readonly job: Stamp;
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
  readonly since: number;
  readonly until: number;
  /** Set if `since` is before it: what had ended by then had left the log. */
  readonly retentionCutoff: number | null;
  readonly total: number;
  /** The last event that it has looked at, and in the end its selection's `before`. */
  readonly position: Stamp | null;
  readonly phase: 'queuing' | 'queued' | 'cancelled';
}

export type NewRecovery = Omit<Recovery, 'job' | 'position' | 'phase'>;

/** A recovery job goes round its workspaces. */
export interface RecoveryCursor {
  /** The last to have had a turn. */
  readonly workspace: number;
  readonly steps: number;
}

export const FIRST_RECOVERY_CURSOR: RecoveryCursor = { workspace: 0, steps: 0 };

/** The job's count of the deliveries that it has to leave, if it can send this endpoint none. */
export function whyLeft(endpoint: EndpointSnapshot): 'left_disabled' | 'left_blocked' | undefined {
  if (!endpoint.active) return 'left_disabled';
  return endpoint.blockedBy === null ? undefined : 'left_blocked';
}

/** A delivery that was missed, and the stamp under which it goes again. */
export interface PlannedDelivery {
  readonly source: Delivery;
  readonly stamp: Stamp;
  readonly body: Buffer;
}

export type RecoveryTally = Record<
  'queued' | 'succeeded' | 'retrying' | 'failed' | 'untried',
  number
>;

/** A cancel shows at once, though the worker has yet to hear of it. */
const FIELDS = `
  replace(r.id::text, '-', '') as id, replace(job_id::text, '-', '') as job,
  r.workspace_uid::float8 as workspace, r.endpoint_uid::float8 as endpoint, since::float8, until::float8,
  retention_cutoff::float8 as "retentionCutoff", r.total, replace(position::text, '-', '') as position,
  case when phase = 'queuing' and exists (select from jobs j where j.id = job_id and j.state <> 'running')
    then 'cancelled' else phase end as phase`;

const ADD = `
  insert into recoveries (job_id, id, workspace_uid, endpoint_uid, since, until, retention_cutoff, total)
  select ?, * from json_to_recordset(?) as r (
    id uuid, workspace bigint, endpoint bigint, since bigint, until bigint, "retentionCutoff" bigint, total int)`;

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

/** In each workspace, the one that has waited longest. An endpoint's go one at a time, to keep its order. */
const DUE = `
  select distinct on (r.workspace_uid) ${FIELDS} from recoveries r
  where job_id = $1 and phase = 'queuing' and r.workspace_uid > $2 and due_at <= $3 and not exists (
    select from recoveries earlier
    where earlier.endpoint_uid = r.endpoint_uid and earlier.phase = 'queuing' and earlier.id < r.id
    offset 0)
  order by r.workspace_uid, due_at limit $4`;

/** Two that began at the same moment may each have taken itself for the earlier. */
const PLAN_ALONE = `select pg_advisory_xact_lock(hashtext('hookjet recovery'), hashtext($1))`;

const PLAN = `
  with planned as (
    insert into recovery_items (recovery_id, endpoint_uid, source, stamp)
    select $1, $2, unnest($3::uuid[]), unnest($4::uuid[]))
  update recoveries set position = $5 where id = $1`;

const UNSENT = `
  select * from (
    select d.*, stored.*, i.stamp as new_stamp,
      sum(bytes) over (order by i.stamp) - bytes as bytes_before
    from recovery_items i, lateral (
      select * from log_deliveries where endpoint_uid = $2 and stamp = i.source offset 0) d, ${STORED_BODY}
    where i.recovery_id = $1 and not i.sent
      and ${isSendable('d.workspace_uid', 'coalesce(d.redelivery_of, d.stamp)')}) as unsent
  where bytes_before < $3 order by new_stamp limit $4`;

const END_TURN = `
  with marked as (
    update recovery_items set sent = true, sent_at = $3 where recovery_id = $1 and source = any($2))
  update recoveries set due_at = $4 where id = $1`;

const SENT = '(select count(*)::int from recovery_items where recovery_id = r.id and sent)';

/** Items that are still unsent have expired or been taken back meanwhile, or were stopped. */
const end = (which: string): string => `
  with ended as (
    update recoveries r set phase = $2, total = case when $2 = 'cancelled' then total else ${SENT} end
    where ${which} = $1 and phase = 'queuing' returning id, total - ${SENT} as unsent),
  dropped as (delete from recovery_items where recovery_id in (select id from ended) and not sent)
  select coalesce(sum(greatest(unsent, 0)), 0)::int as unsent from ended`;

/** How far each endpoint's recovery has come. */
@Injectable()
export class Recoveries {
  constructor(
    private readonly database: Database,
    private readonly logPool: LogPool,
  ) {}

  async add(em: EntityManager, job: Job, recoveries: readonly NewRecovery[]): Promise<void> {
    await em.execute(ADD, [job.id, JSON.stringify(recoveries)]);
  }

  /** Newest first. */
  async list(
    { workspace, endpoint }: Target,
    { id, after }: { id?: string; after?: Stamp },
    limit: number,
  ): Promise<Recovery[]> {
    const where = new Conditions()
      .add('workspace_uid =', workspace.uid)
      .add('endpoint_uid =', endpoint.uid)
      .add('id =', id)
      .add('id <', after);
    const text = `select ${FIELDS} from recoveries r where ${where.sql} order by r.id desc limit ${limit}`;
    return (await this.database.pool.query<Recovery>(text, where.values)).rows;
  }

  /** Deliveries that were made before `keptSince` may have left the log. */
  async tally({ id, workspace, endpoint }: Recovery, keptSince: number): Promise<RecoveryTally> {
    const values = [id, endpoint, firstStampAt(keptSince)];
    return (await this.logPool.query<RecoveryTally>(workspace, TALLY, values))
      .rows[0] as RecoveryTally;
  }

  /** Those whose turn it is: one for each of the next workspaces. */
  async due({ id, cursor }: OpenJob<RecoveryCursor>, limit: number): Promise<Recovery[]> {
    const after = async (workspace: number): Promise<Recovery[]> =>
      (await this.database.pool.query<Recovery>(DUE, [id, workspace, Date.now(), limit])).rows;
    const rest = await after(cursor.workspace);
    return rest.length > 0 || cursor.workspace === 0 ? rest : after(0);
  }

  async hasUnfinished({ id }: Job): Promise<boolean> {
    const text = `select from recoveries where job_id = $1 and phase = 'queuing' limit 1`;
    return Boolean((await this.database.pool.query(text, [id])).rowCount);
  }

  /** Gives the next batch its stamps, but for events that are `onItsWay`. */
  plan(
    job: OpenJob,
    { id, endpoint, since }: Recovery,
    { events }: Room,
    onItsWay: ReadonlySet<Stamp>,
  ): Promise<{ planned: number; isLast: boolean }> {
    return this.database.transaction(async ({ client }) => {
      await client.query(PLAN_ALONE, [String(endpoint)]);
      const { rows } = await client.query<{ position: string | null }>(
        `select position from recoveries where id = $1 and phase = 'queuing' for no key update`,
        [id],
      );
      if (!rows[0]) return { planned: 0, isLast: true };
      const after = rows[0].position ? toStamp(rows[0].position) : firstStampAt(since);
      const next = await nextMissed(client, { endpoint, after, onItsWay }, job, events);
      if (!next) return { planned: 0, isLast: true };
      const stamps = next.sources.map(() => newStamp());
      await client.query(PLAN, [id, endpoint, next.sources, stamps, next.last]);
      return { planned: stamps.length, isLast: next.last === job.selection.before };
    });
  }

  async unsent({ id, endpoint }: Recovery, { events, bytes }: Room): Promise<PlannedDelivery[]> {
    type Row = DeliveryColumns & BodyColumns & { new_stamp: string };
    const values = [id, endpoint, Math.ceil(bytes), events];
    return (await this.database.pool.query<Row>(UNSENT, values)).rows.map((row) => ({
      source: storedDeliveryOf(row).delivery,
      stamp: toStamp(row.new_stamp),
      body: bodyOf(row),
    }));
  }

  /** It has its next turn after the others of its workspace, and no sooner than `restMs` from now. */
  async endTurn(
    client: ClientBase,
    { id }: Recovery,
    { sent = [], restMs = 0 }: { sent?: readonly PlannedDelivery[]; restMs?: number },
  ): Promise<void> {
    const now = Date.now();
    const sources = sent.map(({ source }) => source.stamp);
    await client.query(END_TURN, [id, sources, now, Math.ceil(now + restMs)]);
  }

  /** Resolves to the number of its deliveries that it leaves unsent. */
  async end(client: ClientBase, { id }: Recovery, phase: 'queued' | 'cancelled'): Promise<number> {
    return (await client.query<{ unsent: number }>(end('id'), [id, phase])).rows[0]?.unsent ?? 0;
  }

  async cancelAll({ id }: Job): Promise<void> {
    await this.database.pool.query(end('job_id'), [id, 'cancelled']);
  }
}
