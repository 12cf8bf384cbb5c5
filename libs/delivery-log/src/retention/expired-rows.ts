import { firstStampAt } from '@hookjet/records';
import type { ClientBase, Pool } from 'pg';
import { IN_ANY_STATE } from '../tables/columns';
import { type Segment, type SegmentedTable, tableOf } from '../tables/segments';
import {
  CUTOFFS,
  cutoffValues,
  DELIVERY_EXPIRED,
  EVENT_EXPIRED,
  HAS_REDELIVERY,
  type Retentions,
} from './cutoffs';
import { markExpiry } from './expiry-marks';

/** Rows for one statement: few enough that its locks and its burst of WAL go unnoticed. */
const BATCH = 5000;

/** $5 has the workspaces, and nothing before $6 is looked at. */
const DUE = `${CUTOFFS}, due as (
  select w.uid, c.* from workspaces w join cutoffs c using (profile) where w.uid = any($5))`;

/** Each names a segment's own tables: `ctid` is unique only within one. */
type Statement = (name: (table: SegmentedTable) => string) => string;

const hasDelivery = (deliveries: string, test: string): string => `exists (
  select from ${deliveries} d where d.workspace_uid = c.uid and ${IN_ANY_STATE} and ${test} offset 0)`;

const deleteFrom = (table: string, alias: string, test: string): string => `
  delete from ${table} where ctid = any(array(
    select old.ctid from due c, lateral (
      select ${alias}.ctid from ${table} ${alias}
      where ${alias}.workspace_uid = c.uid and ${test} limit ${BATCH}) old
    limit ${BATCH}))`;

/** An endpoint with a profile of its own keeps its deliveries for as long as that one says. */
const deliveries: Statement = (name) => `
  with ${DUE}, own as materialized (
    select uid, profile from endpoints where workspace_uid = any($5) and profile is not null)
  delete from ${name('log_deliveries')} where ctid = any(array(
    select old.ctid from due c, lateral (
      select d.ctid from ${name('log_deliveries')} d
      where d.workspace_uid = c.uid and d.stamp >= $6 and ${DELIVERY_EXPIRED}
        and d.endpoint_uid not in (select uid from own)
      limit ${BATCH}) old
    union all
    select old.ctid from own join cutoffs c using (profile), lateral (
      select d.ctid from ${name('log_deliveries')} d
      where d.endpoint_uid = own.uid and d.stamp >= $6 and ${DELIVERY_EXPIRED}
      limit ${BATCH}) old
    limit ${BATCH}))`;

const bodies: Statement = (name) => {
  const isUsed = hasDelivery(
    name('log_deliveries'),
    'd.stamp = b.stamp and d.body_key = b.body_key',
  );
  const test = `b.stamp >= $6 and b.stamp < c.cutoff and not ${isUsed}`;
  return `with ${DUE} ${deleteFrom(name('log_bodies'), 'b', test)}`;
};

const events: Statement = (name) => {
  const isUsed = hasDelivery(name('log_deliveries'), 'd.stamp = e.acceptance');
  const test = `e.acceptance >= $6 and ${EVENT_EXPIRED} and not (${isUsed} or ${HAS_REDELIVERY})`;
  return `
    with ${DUE}, gone as (
      ${deleteFrom(name('log_events'), 'e', test)}
      returning workspace_uid, acceptance, detail is not null as detailed),
    marked as (${markExpiry('due', 'c.uid in (select workspace_uid from gone)')}),
    unlisted as (
      delete from ${name('log_recipients')} r using gone
      where gone.detailed and (r.workspace_uid, r.acceptance) = (gone.workspace_uid, gone.acceptance))
    select from gone`;
};

/** From $7 on, content that has no event may still be waiting for fan-out. */
const contents: Statement = (name) => {
  const test = `t.acceptance >= $6 and t.acceptance < least(c.cutoff, $7)
    and not exists (
      select from ${name('log_events')} e
      where (e.workspace_uid, e.acceptance) = (c.uid, t.acceptance) offset 0)
    and not ${hasDelivery(name('log_deliveries'), 'd.stamp = t.acceptance')}`;
  return `with ${DUE} ${deleteFrom(name('log_contents'), 't', test)}`;
};

export interface RowExpiry {
  readonly segment: Segment;
  readonly retentions: Retentions;
  readonly workspaces: readonly number[];
  /** Nothing older is looked at. */
  readonly since?: number;
  /** All events before this have their decision in the log. Without it, no content is deleted. */
  readonly settledBefore?: number;
  readonly signal?: AbortSignal;
}

/** Deletes a segment's expired deliveries, then what they leave unused. Resolves to how many rows. */
export async function deleteExpiredRows(
  client: ClientBase | Pool,
  what: RowExpiry,
): Promise<number> {
  const { segment, retentions, workspaces, since = 0, settledBefore, signal } = what;
  const values = [...cutoffValues(retentions, Date.now()), workspaces, firstStampAt(since)];
  let total = 0;
  const run = async (statement: Statement, ...more: unknown[]): Promise<void> => {
    const text = statement((table) => tableOf(table, segment));
    for (let deleted = BATCH; deleted === BATCH && !signal?.aborted; total += deleted) {
      deleted = (await client.query(text, [...values, ...more])).rowCount ?? 0;
    }
  };
  for (const statement of [deliveries, bodies, events]) await run(statement);
  if (settledBefore) await run(contents, firstStampAt(settledBefore));
  return total;
}
