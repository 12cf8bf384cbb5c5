import { Injectable } from '@nestjs/common';
import type { EndpointUid, WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { IN_ANY_STATE } from './vocabulary';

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

/** Call it once the delete has committed. What a crash leaves, retention sweeps up later. */
@Injectable()
export class LogEraser {
  constructor(private readonly database: Database) {}

  async eraseEndpoint(uid: EndpointUid): Promise<void> {
    await this.awaitProjector();
    for (const table of BY_ENDPOINT) {
      await this.database.pool.query(`delete from ${table} where endpoint_uid = $1`, [uid]);
    }
    await this.inBatches(DELIVERIES_OF_ENDPOINT, uid);
  }

  async eraseWorkspace(uid: WorkspaceUid): Promise<void> {
    await this.awaitProjector();
    for (const table of BY_WORKSPACE) {
      const batch = `select ctid from ${table} where workspace_uid = $1 limit ${BATCH}`;
      await this.inBatches(`delete from ${table} where ctid = any(array(${batch}))`, uid);
    }
  }

  /** A batch that is being written may predate the delete; every later one sees it. */
  private async awaitProjector(): Promise<void> {
    await this.database.pool.query('select from log_cursor for share');
  }

  private async inBatches(statement: string, uid: number): Promise<void> {
    while ((await this.database.pool.query(statement, [uid])).rowCount);
  }
}
