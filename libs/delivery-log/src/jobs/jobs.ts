import type { HistoryAddress } from '@hookjet/broker';
import type { Selection } from '@hookjet/policy';
import { SHARED, type Stamp, type WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { Conditions } from '../reading/conditions';
import type { EventsByWorkspace } from './expired-events';

export const JOB_KINDS = ['erasure'] as const;
export const JOB_STATES = ['running', 'completed', 'failed', 'cancelled'] as const;

export interface Job {
  readonly id: Stamp;
  /** Its workspace, or `SHARED` for the operator's. A ban changes with the owner's settings. */
  readonly owner: WorkspaceUid;
  readonly workspaceId: string | null;
  readonly kind: (typeof JOB_KINDS)[number];
  readonly state: (typeof JOB_STATES)[number];
  readonly total: number;
  readonly done: number;
  readonly endedAt: number | null;
}

/** How far the search of one stream has come. */
export interface HistoryPlace extends HistoryAddress {
  /** The last message that has been read. */
  readonly after: number;
  /** What was stored later is not read. */
  readonly until: number;
  /** The events that selected ones were collapsed into, with their recipients, until they are routed. */
  readonly carriers: readonly (readonly [key: string, recipients: readonly string[]])[];
  readonly isAtEnd?: boolean;
}

/** A job goes over its events in passes. One over the log goes by workspace, and oldest first in each. */
export interface JobCursor {
  readonly pass: number;
  /** Absent before the pass has begun. */
  readonly workspace?: WorkspaceUid;
  /** The last event that has been planned there. */
  readonly after?: Stamp;
  /** Stored before they are acted on, so that a crash neither skips nor miscounts them. */
  readonly planned?: readonly Stamp[];
  /** How many of that workspace's events this pass has acted on. */
  readonly acted?: number;
  /** A pass over the streams has these in place of the four above. */
  readonly place?: HistoryPlace;
  readonly found?: EventsByWorkspace;
  readonly actedIn?: readonly (readonly [WorkspaceUid, events: number])[];
}

/** One that the worker is not done with. A cancelled one may still have to clear up. */
export interface OpenJob extends Job {
  readonly selection: Selection;
  readonly cursor: JobCursor;
  /** The engine sends none of its events. */
  readonly isBanning: boolean;
}

export type NewJob = Pick<OpenJob, 'id' | 'owner' | 'kind' | 'selection' | 'isBanning'>;

export const jobId = ({ id }: Pick<Job, 'id'>): string => `job_${id}`;
export const parseJobId = (text: string): string | undefined =>
  /^job_([0-9a-f]{32})$/.exec(text)?.[1];

const FIELDS = `
  replace(id::text, '-', '') as id, coalesce(workspace_uid, ${SHARED})::float8 as owner,
  (select w.id from workspaces w where w.uid = workspace_uid) as "workspaceId",
  kind, state, total, done, ended_at::float8 as "endedAt"`;

const ownedBy = (owner: WorkspaceUid): string =>
  `workspace_uid ${owner === SHARED ? 'is null' : `= ${owner}`}`;

const ADD = `
  insert into jobs (id, workspace_uid, kind, selection, is_banning, cursor)
  values (?, nullif(?::bigint, ${SHARED}), ?, ?, ?, '{"pass": 0}') returning ${FIELDS}`;

/** A worker that has lost its lease may still be on an earlier step. */
const MOVE = `
  update jobs set cursor = ?, done = done + ? where id = ? and cursor = ?::jsonb returning true`;

const CLOSE = `
  update jobs set selection = null, cursor = null, total = case state when 'running' then done else total end,
    state = case state when 'running' then 'completed' else state end, ended_at = coalesce(ended_at, $2)
  where id = $1`;

const CANCEL = `
  update jobs set state = 'cancelled', ended_at = ? where id = ? and state = 'running'
  returning selection`;

/** The jobs, and how far each has come. What takes an `em` belongs in its caller's transaction. */
@Injectable()
export class Jobs {
  constructor(private readonly database: Database) {}

  async add(em: EntityManager, { id, owner, kind, selection, isBanning }: NewJob): Promise<Job> {
    const values = [id, owner, kind, JSON.stringify(selection), isBanning];
    return (await em.execute<Job[]>(ADD, values))[0] as Job;
  }

  async countBanning(em: EntityManager, owner: WorkspaceUid): Promise<number> {
    const rows = await em.execute<Job[]>(
      `select id from jobs where is_banning and ${ownedBy(owner)}`,
    );
    return rows.length;
  }

  async setTotal({ id }: Job, total: number): Promise<void> {
    const text = `update jobs set total = $2 where id = $1 and state <> 'completed'`;
    await this.database.pool.query(text, [id, total]);
  }

  /** Its selection, or nothing if it had ended already. */
  async cancel(em: EntityManager, { id }: Job): Promise<Selection | undefined> {
    return (await em.execute<OpenJob[]>(CANCEL, [Date.now(), id]))[0]?.selection;
  }

  /** Newest first. With no `workspace`, they are everyone's. */
  async list(
    filter: { workspace?: WorkspaceUid; id?: string; state?: Job['state']; after?: Stamp },
    limit: number,
  ): Promise<Job[]> {
    const where = new Conditions()
      .addSql('true')
      .add('workspace_uid =', filter.workspace)
      .add('id =', filter.id)
      .add('state =', filter.state)
      .add('id <', filter.after);
    const text = `select ${FIELDS} from jobs where ${where.sql} order by jobs.id desc limit ${limit}`;
    return (await this.database.pool.query<Job>(text, where.values)).rows;
  }

  async ownersWithWork(): Promise<WorkspaceUid[]> {
    const { rows } = await this.database.pool.query<Pick<Job, 'owner'>>(
      `select distinct coalesce(workspace_uid, ${SHARED})::float8 as owner from jobs where cursor is not null`,
    );
    return rows.map(({ owner }) => owner);
  }

  async open(owner: WorkspaceUid): Promise<OpenJob[]> {
    const { rows } = await this.database.pool.query<OpenJob>(
      `select ${FIELDS}, selection, cursor, is_banning as "isBanning"
       from jobs where cursor is not null and ${ownedBy(owner)} order by jobs.id`,
    );
    return rows;
  }

  /** False if the job is no longer where `job` says. */
  async move(job: OpenJob, to: JobCursor, done = 0, em = this.database.fork()): Promise<boolean> {
    const values = [JSON.stringify(to), done, job.id, JSON.stringify(job.cursor)];
    return (await em.execute<object[]>(MOVE, values)).length > 0;
  }

  async liftBan(em: EntityManager, { id }: Job): Promise<void> {
    await em.execute('update jobs set is_banning = false where id = ?', [id]);
  }

  async close({ id }: Job): Promise<void> {
    await this.database.pool.query(CLOSE, [id, Date.now()]);
  }

  async forgetEndedBefore(time: number): Promise<void> {
    await this.database.pool.query('delete from jobs where cursor is null and ended_at < $1', [
      time,
    ]);
  }
}
