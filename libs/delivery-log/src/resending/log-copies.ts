import type { CopiedPartition } from '@hookjet/broker';
import type { PendingDelivery } from '@hookjet/records';
import type { ClientBase } from 'pg';
import { sqlList, UNFINISHED_STATES } from '../tables/columns';
import { attachTables, createTables, listSegments, SEGMENTED, tableOf } from '../tables/segments';
import { type BodyColumns, bodyOf, STORED_BODY } from '../tables/stored-body';
import { nextAttemptOf } from './next-attempt';
import type { UnfinishedRow } from './unfinished';

// What a backup and a restore need of the log, beside copies of its tables.

/** Each may have a body of a megabyte or more. */
const ROWS_AT_ONCE = 100;

const MESSAGES_LACKING = `
  select coalesce(sum(greatest(0, facts - coalesce(sequence, 0))
    + greatest(0, events - coalesce(events_sequence, 0))), 0)::float8 as lacking
  from unnest($1::int8[], $2::int8[]) with ordinality as copied (facts, events, number)
  left join log_cursors on partition = number - 1`;

/** Sorted before the bodies are joined. */
const UNFINISHED = `
  select d.*, stored.* from (
    select d.*, r.revision::float8 from log_deliveries d join revisions r on r.uid = d.workspace_uid
    where state in ${sqlList(UNFINISHED_STATES)} order by stamp offset 0) d, ${STORED_BODY}`;

/** Cursors and rounds of scrubbing name places in the old streams. */
const START_OVER = `
  update log_cursors set sequence = 0, time = null, seen = 0, behind_since = null, quiet_through = 0,
    events_sequence = 0, events_time = null;
  update erased_events set scrub_round = null where not scrubbed;
  update deleted_workspaces set scrub_round = null;
  delete from log_backfills;
  delete from scrub_rounds`;

/** How many messages the log has yet to read before it has all that a copy of the streams leaves to it. */
export async function countLacking(
  client: ClientBase,
  copied: readonly CopiedPartition[],
): Promise<number> {
  const values = [copied.map((it) => it.leftToLog.facts), copied.map((it) => it.leftToLog.events)];
  return (await client.query<{ lacking: number }>(MESSAGES_LACKING, values)).rows[0]?.lacking ?? 0;
}

/** Before the log's tables are emptied. */
export async function dropSegments(client: ClientBase): Promise<void> {
  for (const segment of await listSegments(client)) {
    await client.query(`drop table ${SEGMENTED.map((table) => tableOf(table, segment)).join()}`);
  }
}

/** Once their list is restored, and before their rows are. The restored rollups have counted those. */
export async function createSegments(client: ClientBase): Promise<void> {
  for (const segment of await listSegments(client)) {
    await createTables(client, segment);
    await attachTables(client, segment);
  }
  await client.query('set local hookjet.counted = on');
}

/** Has a restored log follow new streams, and gives the work that they must hold, oldest first. */
export async function* moveToNewStreams(client: ClientBase): AsyncGenerator<PendingDelivery> {
  type Row = Omit<UnfinishedRow, 'body'> & BodyColumns & { revision: number };
  await client.query(START_OVER);
  await client.query(`declare unfinished cursor for ${UNFINISHED}`);
  for (let count = ROWS_AT_ONCE; count === ROWS_AT_ONCE;) {
    const { rows } = await client.query<Row>(`fetch ${ROWS_AT_ONCE} from unfinished`);
    for (const row of rows) yield nextAttemptOf({ ...row, body: bodyOf(row) }, row.revision);
    count = rows.length;
  }
}
