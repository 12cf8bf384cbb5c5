import { Injectable } from '@nestjs/common';
import { type EndpointUid, SHARED, type WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { IN_ANY_STATE } from '../tables/columns';
import { LogPool } from '../tables/log-pool';

const BATCH = 10_000;

/** The `exists` still sees the deliveries that go, so it leaves their endpoint out by name. */
const DELIVERIES_OF_ENDPOINT = `
  with gone as (
    delete from log_deliveries where ctid = any(array(
      select ctid from log_deliveries where endpoint_uid = $1 limit ${BATCH}))
    returning workspace_uid, stamp, body_key),
  unused as (
    delete from log_bodies b using gone
    where (b.workspace_uid, b.stamp, b.body_key) = (gone.workspace_uid, gone.stamp, gone.body_key)
      and not exists (
        select from log_deliveries d where d.workspace_uid = b.workspace_uid and ${IN_ANY_STATE}
          and d.stamp = b.stamp and d.body_key = b.body_key and d.endpoint_uid <> $1 offset 0))
  select from gone`;

const BY_ENDPOINT = ['log_pauses', 'recoveries', 'notices'];
/** Events go last: while any is left, the sweep for orphans will come back for the rest. */
const BY_WORKSPACE = [
  ...BY_ENDPOINT,
  'log_bodies',
  'log_recipients',
  'log_deliveries',
  'log_events',
];

/** Steps from each distinct value of an indexed column to the next, reading nothing in between. */
const orphans = (table: string, column: string, owners: string): string => `
  with recursive found (uid) as (
    select min(${column}) from ${table}
    union all
    select (select min(${column}) from ${table} where ${column} > uid) from found
    where uid is not null)
  select uid from found
  where uid is not null and not exists (select from ${owners} o where o.uid = found.uid)`;

/** Call it once the delete has committed. What a crash leaves, retention sweeps up later. */
@Injectable()
export class LogEraser {
  constructor(
    private readonly database: Database,
    private readonly logPool: LogPool,
  ) {}

  async eraseEndpoint(workspace: WorkspaceUid, uid: EndpointUid): Promise<void> {
    await this.awaitProjector(workspace);
    for (const table of BY_ENDPOINT) {
      await this.logPool.query(workspace, `delete from ${table} where endpoint_uid = $1`, [uid]);
    }
    await this.inBatches(workspace, DELIVERIES_OF_ENDPOINT, uid);
  }

  async eraseWorkspace(uid: WorkspaceUid): Promise<void> {
    await this.awaitProjector(uid);
    for (const table of BY_WORKSPACE) {
      const batch = `select ctid from ${table} where workspace_uid = $1 limit ${BATCH}`;
      await this.inBatches(uid, `delete from ${table} where ctid = any(array(${batch}))`, uid);
    }
  }

  async eraseOrphans(): Promise<void> {
    const find = async <Uid>(query: string): Promise<Uid[]> =>
      (await this.database.pool.query<{ uid: string }>(query)).rows.map(
        (row) => Number(row.uid) as Uid,
      );
    for (const table of ['log_events', 'log_bodies']) {
      for (const uid of await find<WorkspaceUid>(orphans(table, 'workspace_uid', 'workspaces'))) {
        await this.eraseWorkspace(uid);
      }
    }
    for (const table of ['log_deliveries', 'log_pauses', 'recoveries']) {
      for (const uid of await find<EndpointUid>(orphans(table, 'endpoint_uid', 'endpoints'))) {
        await this.eraseEndpoint(SHARED, uid);
      }
    }
  }

  /** A batch that is being written may predate the delete; every later one sees it. */
  private async awaitProjector(workspace: WorkspaceUid): Promise<void> {
    await this.logPool.query(workspace, 'select from log_cursors order by partition for share');
  }

  private async inBatches(workspace: WorkspaceUid, statement: string, uid: number): Promise<void> {
    while ((await this.logPool.query(workspace, statement, [uid])).rowCount);
  }
}
