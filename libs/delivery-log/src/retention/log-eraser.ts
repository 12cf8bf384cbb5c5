import { Broker } from '@hookjet/broker';
import { type EndpointUid, SHARED, type Stamp, type WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { IN_ANY_STATE, STATES } from '../tables/columns';
import { eraseRows } from '../tables/erase-rows';
import { LogPool } from '../tables/log-pool';
import { withRedeliveries } from '../tables/named-rows';
import { holdOffProjector } from '../tables/projector-lock';

const BATCH = 10_000;
const LAST_STAMP = `'${'f'.repeat(32)}'`;

/** About a batch of the rows that pass the test, oldest first. `ctid` would not do across segments. */
const deleteSome = (table: string, test: string, stamp: string): string => `
  delete from ${table} where ${test} and ${stamp} <= coalesce(
    (select ${stamp} from ${table} where ${test} order by 1 offset ${BATCH} limit 1), ${LAST_STAMP})`;

/** The `exists` still sees the deliveries that go, so it leaves their endpoint out by name. */
const DELIVERIES_OF_ENDPOINT = `
  with gone as (
    ${deleteSome('log_deliveries', 'endpoint_uid = $1', 'stamp')}
    returning workspace_uid, stamp, body_key),
  unused as (
    delete from log_bodies b using gone
    where (b.workspace_uid, b.stamp, b.body_key) = (gone.workspace_uid, gone.stamp, gone.body_key)
      and not exists (
        select from log_deliveries d where d.workspace_uid = b.workspace_uid and ${IN_ANY_STATE}
          and d.stamp = b.stamp and d.body_key = b.body_key and d.endpoint_uid <> $1 offset 0))
  select from gone`;

const OF_HEALTH = ['log_pauses', 'log_warnings', 'log_failures'];
const BY_ENDPOINT = [...OF_HEALTH, 'recoveries', 'notices', 'withdrawal_receipts'];
const OWN = 'workspace_uid = $1';

/** The counts go last: while any is left, the sweep for orphans will come back for the rest. */
const OF_WORKSPACE = [
  ...BY_ENDPOINT.map((table) => `delete from ${table} where ${OWN}`),
  deleteSome('log_contents', OWN, 'acceptance'),
  deleteSome('log_bodies', OWN, 'stamp'),
  deleteSome('log_recipients', OWN, 'acceptance'),
  ...STATES.map((state) => deleteSome('log_deliveries', `${OWN} and state = '${state}'`, 'stamp')),
  deleteSome('log_events', OWN, 'acceptance'),
  deleteSome('erased_events', OWN, 'acceptance'),
  deleteSome('withdrawn_events', OWN, 'acceptance'),
  `delete from expiry_marks where ${OWN}`,
  `delete from log_count_changes where ${OWN}`,
  `delete from log_backlogs where ${OWN}`,
  `delete from log_counts where ctid = any(array(select ctid from log_counts where ${OWN} limit ${BATCH}))`,
];

/** Its deliveries still count for its workspace. */
const COUNTS_OF_ENDPOINT = [
  `update log_count_changes set endpoint_uid = 0 where ${OWN} and endpoint_uid = $2`,
  `delete from log_counts where ${OWN} and endpoint_uid = $2`,
  `delete from log_backlogs where ${OWN} and endpoint_uid = $2`,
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

const ORPHANED_BACKLOGS = `
  delete from log_backlogs b where not exists (select from endpoints e where e.uid = b.endpoint_uid)`;

const REMEMBER = `
  insert into erased_events (workspace_uid, acceptance, erased_at)
  select $1, unnest($2::uuid[]), $3 on conflict do nothing`;

/** The row stays, so that a repeat of its request is not carried out again. */
const BLANK_ANSWERS = `
  update kept_answers set sealed = '', event_id = null
  where workspace_uid = $1 and event_id in (
    select id from log_events where workspace_uid = $1 and acceptance = any($2))`;

const FORGET = `
  delete from erased_events x where scrubbed and erased_at < $1 and not exists (
    select from log_events e where (e.workspace_uid, e.acceptance) = (x.workspace_uid, x.acceptance))`;

/** Takes out of the log what was deleted or erased. */
@Injectable()
export class LogEraser {
  constructor(
    private readonly database: Database,
    private readonly logPool: LogPool,
    private readonly broker: Broker,
  ) {}

  /**
   * Removes these events' content, and cancels what waits. No later fact brings it back. The
   * partition's log waits meanwhile, so give it some hundreds at a time.
   */
  eraseEvents(workspace: WorkspaceUid, acceptances: readonly Stamp[]): Promise<void> {
    return this.database.transaction(async ({ client }) => {
      await holdOffProjector(client, this.broker.partitionOf(workspace));
      await client.query(REMEMBER, [workspace, acceptances, Date.now()]);
      await client.query(BLANK_ANSWERS, [workspace, acceptances]);
      await eraseRows(client, await withRedeliveries(client, workspace, acceptances));
    });
  }

  /** Forgets the events erased before this time that neither NATS nor the log has a trace of. */
  async forgetErasedBefore(time: number): Promise<void> {
    await this.database.pool.query(FORGET, [time]);
  }

  /** Call it once the delete has committed. What a crash leaves, retention sweeps up later. */
  async eraseEndpoint(workspace: WorkspaceUid, uid: EndpointUid): Promise<void> {
    await this.awaitProjector(workspace);
    for (const table of BY_ENDPOINT) {
      await this.logPool.query(workspace, `delete from ${table} where endpoint_uid = $1`, [uid]);
    }
    await this.inBatches(workspace, DELIVERIES_OF_ENDPOINT, uid);
    for (const statement of COUNTS_OF_ENDPOINT) {
      await this.logPool.query(workspace, statement, [workspace, uid]);
    }
  }

  /** Likewise. */
  async eraseWorkspace(uid: WorkspaceUid): Promise<void> {
    await this.awaitProjector(uid);
    for (const statement of OF_WORKSPACE) await this.inBatches(uid, statement, uid);
  }

  async eraseOrphans(): Promise<void> {
    const find = async <Uid>(query: string): Promise<Uid[]> =>
      (await this.database.pool.query<{ uid: string }>(query)).rows.map(
        (row) => Number(row.uid) as Uid,
      );
    for (const table of ['log_counts', 'log_contents', 'log_bodies']) {
      for (const uid of await find<WorkspaceUid>(orphans(table, 'workspace_uid', 'workspaces'))) {
        await this.eraseWorkspace(uid);
      }
    }
    for (const table of ['log_deliveries', ...OF_HEALTH, 'recoveries']) {
      for (const uid of await find<EndpointUid>(orphans(table, 'endpoint_uid', 'endpoints'))) {
        await this.eraseEndpoint(SHARED, uid);
      }
    }
    await this.database.pool.query(ORPHANED_BACKLOGS);
  }

  /** A batch that is being written may predate the delete; every later one sees it. */
  private async awaitProjector(workspace: WorkspaceUid): Promise<void> {
    await this.logPool.query(workspace, 'select from log_cursors order by partition for share');
  }

  private async inBatches(workspace: WorkspaceUid, statement: string, uid: number): Promise<void> {
    while ((await this.logPool.query(workspace, statement, [uid])).rowCount);
  }
}
