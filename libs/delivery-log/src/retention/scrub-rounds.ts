import { type Barriers, Broker } from '@hookjet/broker';
import { Erased, timeOf, type WorkspaceUid } from '@hookjet/records';
import { Database, type Workspace } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { toStamp } from '../tables/columns';

/** A round holds their stamps in memory. The rest are for the next. */
const EVENTS_PER_ROUND = 500_000;

/** What one round scrubs. */
export interface Unscrubbed {
  readonly erased: Erased;
  /** None of it is older. */
  readonly since: number;
}

export interface ScrubRound {
  readonly id: number;
  readonly partition: number;
  readonly barriers: Barriers;
  /** When the blocks before its barriers were first found gone. */
  readonly emptiedAt: number | null;
}

const DUE = 'scrub_round is null and workspace_uid % $2 = $1 and erased_at < $3';

const EVENTS = `
  select workspace_uid::float8 as workspace, acceptance from erased_events
  where not scrubbed and ${DUE} order by erased_at limit ${EVENTS_PER_ROUND}`;

const WORKSPACES = `
  select workspace_uid::float8 as uid, created_at::float8 from deleted_workspaces where ${DUE}`;

const OPEN = `
  with round as (insert into scrub_rounds (partition, barriers) values ($1, $2) returning id),
  events as (
    update erased_events e set scrub_round = round.id
    from round, unnest($3::int8[], $4::uuid[]) as named (workspace, stamp)
    where (e.workspace_uid, e.acceptance) = (named.workspace, named.stamp))
  update deleted_workspaces set scrub_round = round.id from round where workspace_uid = any($5)`;

const CLOSE = `
  with events as (
    update erased_events set scrubbed = true, scrub_round = null where not scrubbed and scrub_round = $1),
  workspaces as (delete from deleted_workspaces where scrub_round = $1)
  delete from scrub_rounds where id = $1`;

const OLDEST = `
  select least((select min(erased_at) from erased_events where not scrubbed),
    (select min(erased_at) from deleted_workspaces))::float8 as time`;

/** The erased events and deleted workspaces that NATS may still have on its disk. */
@Injectable()
export class ScrubRounds {
  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
  ) {}

  /** It belongs in the transaction that deletes the workspace. */
  async addWorkspace(em: EntityManager, { uid, createdAt }: Workspace): Promise<void> {
    const text =
      'insert into deleted_workspaces (workspace_uid, created_at, erased_at) values (?, ?, ?)';
    await em.execute(text, [uid, createdAt.getTime(), Date.now()]);
  }

  /** When the oldest was erased. */
  async oldestTime(): Promise<number | undefined> {
    const { rows } = await this.database.pool.query<{ time: number | null }>(OLDEST);
    return rows[0]?.time ?? undefined;
  }

  /** What was erased before a time and is in no round, if anything. */
  async due(partition: number, before: number): Promise<Unscrubbed | undefined> {
    const { pool } = this.database;
    const values = [partition, this.broker.partitions, before];
    const found = await pool.query<{ workspace: WorkspaceUid; acceptance: string }>(EVENTS, values);
    const deleted = await pool.query<{ uid: WorkspaceUid; created_at: number }>(WORKSPACES, values);
    const events = found.rows.map((row) => ({ ...row, acceptance: toStamp(row.acceptance) }));
    const times = [
      ...events.map(({ acceptance }) => timeOf(acceptance)),
      ...deleted.rows.map(({ created_at }) => created_at),
    ];
    if (times.length === 0) return undefined;
    return {
      erased: new Erased(events, new Set(deleted.rows.map(({ uid }) => uid))),
      since: times.reduce((a, b) => Math.min(a, b)),
    };
  }

  async open(partition: number, { events, workspaces }: Erased, barriers: Barriers): Promise<void> {
    const named = [
      events.map(({ workspace }) => workspace),
      events.map(({ acceptance }) => acceptance),
    ];
    await this.database.pool.query(OPEN, [partition, barriers, ...named, [...workspaces]]);
  }

  async list(): Promise<ScrubRound[]> {
    const text = `select id::float8, partition, barriers, emptied_at::float8 as "emptiedAt" from scrub_rounds order by id`;
    return (await this.database.pool.query<ScrubRound>(text)).rows;
  }

  async noteEmptied({ id }: ScrubRound): Promise<void> {
    await this.database.pool.query('update scrub_rounds set emptied_at = $2 where id = $1', [
      id,
      Date.now(),
    ]);
  }

  async close({ id }: ScrubRound): Promise<void> {
    await this.database.pool.query(CLOSE, [id]);
  }
}
