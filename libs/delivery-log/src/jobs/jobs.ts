import type { Selection } from '@hookjet/policy';
import { type EndpointUid, SHARED, type Stamp, type WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { Conditions } from '../reading/conditions';

export const JOB_KINDS = ['erasure', 'withdrawal', 'recovery', 'replay', 'retry_waiting'] as const;
export const JOB_STATES = ['running', 'completed', 'failed', 'cancelled'] as const;

/** Figures of a job's own kind, by name. */
export type JobCounts = Readonly<Record<string, number>>;

export interface Job {
  readonly id: Stamp;
  /** Its workspace, or `SHARED` for the operator's. A ban changes with the owner's settings. */
  readonly owner: WorkspaceUid;
  readonly workspaceId: string | null;
  /** If it is about one endpoint. The id is null once that is deleted. */
  readonly endpoint: EndpointUid | null;
  readonly endpointId: string | null;
  readonly kind: (typeof JOB_KINDS)[number];
  readonly state: (typeof JOB_STATES)[number];
  readonly total: number;
  readonly done: number;
  readonly counts: JobCounts;
  /** Why it failed. */
  readonly reason: string | null;
  readonly endedAt: number | null;
}

/** One that the worker is not done with. A cancelled one may still have to clear up. */
export interface OpenJob<Cursor extends object = object> extends Job {
  readonly selection: Selection;
  /** Where it has come to, in the terms of its kind. It is stored as JSON. */
  readonly cursor: Cursor;
  /** The engine sends none of its events. */
  readonly isBanning: boolean;
}

export interface NewJob extends Pick<OpenJob, 'id' | 'owner' | 'kind' | 'selection' | 'cursor'> {
  readonly endpoint?: EndpointUid;
  readonly isBanning?: boolean;
  readonly counts?: JobCounts;
}

/** What one step adds to a job's figures. */
export interface JobProgress {
  readonly done?: number;
  readonly counts?: JobCounts;
}

export interface JobFilter {
  /** Absent for everyone's. */
  readonly workspace?: WorkspaceUid;
  readonly endpoints?: readonly EndpointUid[];
  readonly id?: string;
  readonly kind?: Job['kind'];
  readonly state?: Job['state'];
  readonly after?: Stamp;
}

/** One endpoint's recovery goes by the id that it has among that endpoint's recoveries. */
export const jobId = ({ id, kind, endpoint }: Pick<Job, 'id'> & Partial<Job>): string =>
  `${kind === 'recovery' && endpoint ? 'rec' : 'job'}_${id}`;
export const parseJobId = (text: string): string | undefined =>
  /^(?:job|rec)_([0-9a-f]{32})$/.exec(text)?.[1];

const FIELDS = `
  replace(id::text, '-', '') as id, coalesce(workspace_uid, ${SHARED})::float8 as owner,
  (select w.id from workspaces w where w.uid = jobs.workspace_uid) as "workspaceId",
  endpoint_uid::float8 as endpoint,
  (select e.id from endpoints e where e.uid = endpoint_uid) as "endpointId",
  kind, state, total, done, counts, reason, ended_at::float8 as "endedAt"`;

const ownedBy = (owner: WorkspaceUid): string =>
  `workspace_uid ${owner === SHARED ? 'is null' : `= ${owner}`}`;

const ADD = `
  insert into jobs (id, workspace_uid, endpoint_uid, kind, selection, is_banning, cursor, counts)
  values (?, nullif(?::bigint, ${SHARED}), ?, ?, ?, ?, ?, ?) returning ${FIELDS}`;

/** A worker that has lost its lease may still be on an earlier step. */
const MOVE = `
  update jobs set cursor = ?, done = done + ?, counts = counts || (
    select coalesce(jsonb_object_agg(key, value::int + coalesce((counts->key)::int, 0)), '{}')
    from jsonb_each(?::jsonb))
  where id = ? and cursor = ?::jsonb returning true`;

const CLOSE = `
  update jobs set selection = null, cursor = null, total = case state when 'running' then done else total end,
    state = case state when 'running' then 'completed' else state end, ended_at = coalesce(ended_at, $2)
  where id = $1`;

const FAIL = `
  update jobs set state = 'failed', reason = $2, ended_at = $3 where id = $1 and state = 'running'`;

const CANCEL = `
  update jobs set state = 'cancelled', ended_at = ? where id = ? and state = 'running'
  returning selection`;

/** The jobs, and how far each has come. What takes an `em` belongs in its caller's transaction. */
@Injectable()
export class Jobs {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  async add(em: EntityManager, job: NewJob): Promise<Job> {
    const { id, owner, endpoint = null, kind, isBanning = false, counts = {} } = job;
    const [selection, cursor] = [JSON.stringify(job.selection), JSON.stringify(job.cursor)];
    const values = [id, owner, endpoint, kind, selection, isBanning, cursor];
    return (await em.execute<Job[]>(ADD, [...values, JSON.stringify(counts)]))[0] as Job;
  }

  /** The owner's jobs that the worker is not done with: those of that endpoint, or else of none. */
  async countOpen(em: EntityManager, { owner, endpoint }: NewJob): Promise<number> {
    const rows = await em.execute<Job[]>(
      `select id from jobs where cursor is not null and ${ownedBy(owner)}
         and endpoint_uid is not distinct from ?`,
      [endpoint ?? null],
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

  /** Like a cancelled job, it stays open until its action closes it. */
  async fail({ id }: Job, reason: string): Promise<void> {
    await this.database.pool.query(FAIL, [id, reason, Date.now()]);
  }

  /** Newest first. */
  async list(filter: JobFilter, limit: number): Promise<Job[]> {
    const where = new Conditions()
      .addSql('true')
      .add('workspace_uid =', filter.workspace)
      .add('id =', filter.id)
      .add('kind =', filter.kind)
      .add('state =', filter.state)
      .add('id <', filter.after);
    if (filter.endpoints) where.addSql(`endpoint_uid = any(${where.bind(filter.endpoints)})`);
    const text = `select ${FIELDS} from jobs where ${where.sql} order by jobs.id desc limit ${limit}`;
    return (await this.database.pool.query<Job>(text, where.values)).rows;
  }

  async ownersWithWork(): Promise<WorkspaceUid[]> {
    const { rows } = await this.database.pool.query<Pick<Job, 'owner'>>(
      `select distinct coalesce(workspace_uid, ${SHARED})::float8 as owner from jobs where cursor is not null`,
    );
    return rows.map(({ owner }) => owner);
  }

  /** Oldest first. */
  async open(owner: WorkspaceUid): Promise<OpenJob[]> {
    const { rows } = await this.database.pool.query<OpenJob>(
      `select ${FIELDS}, selection, cursor, is_banning as "isBanning"
       from jobs where cursor is not null and ${ownedBy(owner)} order by jobs.id`,
    );
    return rows;
  }

  /** False if the job is no longer where `job` says. */
  async move<Cursor extends object>(
    job: OpenJob<Cursor>,
    to: Cursor,
    { done = 0, counts = {} }: JobProgress = {},
    em = this.database.fork(),
  ): Promise<boolean> {
    const values = [JSON.stringify(to), done, JSON.stringify(counts)];
    const moved = await em.execute<object[]>(MOVE, [...values, job.id, JSON.stringify(job.cursor)]);
    return moved.length > 0;
  }

  async liftBan(em: EntityManager, { id }: Job): Promise<void> {
    await em.execute('update jobs set is_banning = false where id = ?', [id]);
  }

  /** One that is still running is completed. */
  async close(job: Job): Promise<void> {
    await this.database.pool.query(CLOSE, [job.id, Date.now()]);
    this.log.info({ job: jobId(job), kind: job.kind, events: job.done }, 'A job has ended');
  }

  async forgetEndedBefore(time: number): Promise<void> {
    await this.database.pool.query('delete from jobs where cursor is null and ended_at < $1', [
      time,
    ]);
  }
}
