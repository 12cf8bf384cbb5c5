import type { Selection } from '@hookjet/policy';
import {
  type EndpointUid,
  firstStampAt,
  newStamp,
  type Stamp,
  timeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { ClientBase } from 'pg';
import { Conditions } from '../reading/conditions';
import type { Target } from '../resending/new-delivery';
import { TEST_BODY_KEY, toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { isSendable } from '../tables/sendable';
import type { SelectedEvent } from './selected-events';
import { conditionsOf } from './selection-conditions';

/** The failures that one step, or one quick count, looks at, so that its cost is bounded. */
const MOST_LOOKED_AT = 2000;
const SAMPLE = 10;
/** A recovery is asked for only once the log has caught up. This allows for that wait, and for clocks. */
const MAY_BE_UNLOGGED_MS = 60_000;

/** The index of failures has just these, and is in this order for each endpoint. */
const HAS_FAILED = `state in ('dead', 'cancelled')`;
const ACCEPTANCE = 'coalesce(redelivery_of, stamp)';

/** Skips from one endpoint to the next in that index, so that those with no failure cost nothing. */
const nextWithFailures = (after: string): string => `(
  select endpoint_uid from log_deliveries where ${HAS_FAILED} and endpoint_uid > ${after}
  order by endpoint_uid, ${ACCEPTANCE} limit 1)`;

const WITH_FAILURES = `
  with recursive failing (uid) as (
    select ${nextWithFailures('0')}
    union all
    select ${nextWithFailures('uid')} from failing where uid is not null)
  select uid from failing`;

/** The endpoint's failed deliveries of the events that were accepted in this period. */
function failures(
  where: Conditions,
  endpoint: string,
  { from, before }: Partial<Pick<Selection, 'from' | 'before'>>,
): string {
  const range = new Conditions(where.values)
    .addSql(`endpoint_uid = ${endpoint} and ${HAS_FAILED}`)
    .add(`${ACCEPTANCE} >`, from)
    .add(`${ACCEPTANCE} <`, before);
  return `
    select workspace_uid, endpoint_uid, stamp, ${ACCEPTANCE} as acceptance, event_id, event_type, body_key, erased
    from log_deliveries where ${range.sql}`;
}

/**
 * Of a failure `d`: a recovery that was `asked` for then sends it again. It is the earliest delivery
 * of its event to its endpoint, which may be a replay. No later one has succeeded, is still trying,
 * or has been made since; and no other recovery has one on its way to the log.
 */
function isMissed(where: Conditions, asked: Stamp): string {
  const since = where.bind(asked);
  return `
    d.body_key <> '${TEST_BODY_KEY}' and d.erased is null
    and (d.stamp = d.acceptance or d.stamp < ${since} and not exists (
      select from log_deliveries where endpoint_uid = d.endpoint_uid and stamp = d.acceptance offset 0))
    and not exists (
      select from log_deliveries again
      where again.workspace_uid = d.workspace_uid and again.event_id = d.event_id
        and again.redelivery_of = d.acceptance and again.endpoint_uid + 0 = d.endpoint_uid
        and (not again.${HAS_FAILED} or again.stamp > ${since} or again.stamp < d.stamp) offset 0)
    and not exists (
      select from recovery_items i where i.endpoint_uid = d.endpoint_uid and i.source = d.stamp
        and (not i.sent or i.sent_at > ${where.bind(timeOf(asked) - MAY_BE_UNLOGGED_MS)} and not exists (
          select from log_deliveries where endpoint_uid = i.endpoint_uid and stamp = i.stamp offset 0))
      offset 0)
    and ${isSendable('d.workspace_uid', 'd.acceptance')}`;
}

/** Likewise, and its event is selected. For a period alone, the range of `failures` has seen to that. */
function isWanted(where: Conditions, selection: Selection, asked: Stamp): string {
  const isPeriod = Object.entries(selection).every(
    ([name, value]) => value === undefined || ['from', 'before', 'workspaces'].includes(name),
  );
  if (isPeriod) return isMissed(where, asked);
  const selected = conditionsOf(selection, new Conditions(where.values));
  return `${isMissed(where, asked)} and exists (
    select from log_events e
    where e.workspace_uid = d.workspace_uid and e.acceptance = d.acceptance and ${selected.sql} offset 0)`;
}

interface Stretch {
  readonly endpoint: EndpointUid;
  /** The last event that has been looked at. */
  readonly after: Stamp;
  /** Events that have been sent again, as by a replay, though the log may not show it yet. */
  readonly onItsWay: ReadonlySet<Stamp>;
}

/**
 * The next deliveries that a recovery is to send, oldest event first, and how far it has then looked.
 * Nothing at the end.
 */
export async function nextMissed(
  client: ClientBase,
  { endpoint, after, onItsWay }: Stretch,
  { id: asked, selection }: { id: Stamp; selection: Selection },
  limit: number,
): Promise<{ last: Stamp; sources: Stamp[] } | undefined> {
  const where = new Conditions();
  const range = failures(where, where.bind(endpoint), { from: after, before: selection.before });
  const text = `
    with looked_at as (${range} order by acceptance, stamp limit ${MOST_LOOKED_AT}),
    found as (
      select stamp, acceptance from (select * from looked_at order by acceptance offset 0) d
      where acceptance <> all(${where.bind([...onItsWay])}::uuid[])
        and ${isWanted(where, selection, asked)}
      order by acceptance limit ${limit})
    select array(select stamp::text from found order by acceptance) as sources,
      (select max(acceptance::text collate "C") from found having count(*) = ${limit}) as last_found,
      max(acceptance::text collate "C") as last, count(*) < ${MOST_LOOKED_AT} as is_all
    from looked_at`;
  type Row = Record<'last_found' | 'last', string | null> & { sources: string[]; is_all: boolean };
  const [row] = (await client.query<Row>(text, where.values)).rows;
  if (!row?.last) return undefined;
  const last = row.last_found ?? row.last;
  const isAtEnd = row.is_all && last === row.last;
  return { last: isAtEnd ? selection.before : toStamp(last), sources: row.sources.map(toStamp) };
}

/** What one endpoint has missed of a selection. */
export interface MissedAt {
  readonly workspace: WorkspaceUid;
  /** Of its workspace's settings, when it was counted. */
  readonly revision: number;
  readonly endpoint: EndpointUid;
  readonly total: number;
  readonly oldest: Stamp;
  readonly newest: Stamp;
}

export interface RecentlyMissed {
  readonly total: number;
  /** False if only the newest failures were looked at. */
  readonly isWhole: boolean;
  /** No missed event is older. */
  readonly since: number | null;
}

/** Counts what a recovery would send. The queries are charged to `owner`. */
@Injectable()
export class MissedDeliveries {
  constructor(private readonly pool: LogPool) {}

  /** For that endpoint, or else all those of the selection's workspaces. One that missed nothing is left out. */
  async count(owner: WorkspaceUid, selection: Selection, only?: EndpointUid): Promise<MissedAt[]> {
    const where = new Conditions().add('p.uid =', only);
    const { workspaces } = selection;
    where.addSql(
      workspaces
        ? `p.workspace_uid = any(${where.bind(workspaces)})`
        : `p.uid = any(array(${WITH_FAILURES}))`,
    );
    const text = `
      select p.workspace_uid::float8 as workspace, p.uid::float8 as endpoint, missed.*,
        (select revision::float8 from revisions r where r.uid = p.workspace_uid)
      from endpoints p, lateral (
        select count(*)::int as total, replace(min(acceptance::text collate "C"), '-', '') as oldest,
          replace(max(acceptance::text collate "C"), '-', '') as newest
        from (${failures(where, 'p.uid', selection)}) d
        where ${isWanted(where, selection, newStamp())}) as missed
      where ${where.sql} and missed.total > 0`;
    return (await this.pool.query<MissedAt>(owner, text, where.values)).rows;
  }

  /** The newest of what was counted. */
  async sample(
    owner: WorkspaceUid,
    selection: Selection,
    counted: readonly MissedAt[],
  ): Promise<SelectedEvent[]> {
    const latest = counted.toSorted((a, b) => (a.newest < b.newest ? 1 : -1)).slice(0, SAMPLE);
    const where = new Conditions();
    const text = `
      select (select w.id from workspaces w where w.uid = workspace_uid) as "workspaceId",
        replace(acceptance::text, '-', '') as acceptance, event_id as id, event_type as type
      from unnest(${where.bind(latest.map(({ endpoint }) => endpoint))}::int8[]) as p (uid), lateral (
        select * from (${failures(where, 'p.uid', selection)}) d
        where ${isWanted(where, selection, newStamp())} order by acceptance desc limit ${SAMPLE}) as missed
      order by missed.acceptance desc limit ${SAMPLE}`;
    return (await this.pool.query<SelectedEvent>(owner, text, where.values)).rows;
  }

  async recently({ workspace, endpoint }: Target, since = 0): Promise<RecentlyMissed> {
    const where = new Conditions();
    const range = failures(where, where.bind(endpoint.uid), { from: firstStampAt(since) });
    const text = `
      with looked_at as (${range} order by acceptance desc limit ${MOST_LOOKED_AT})
      select count(*)::int as total, min(acceptance::text collate "C") as oldest,
        (select count(*) < ${MOST_LOOKED_AT} from looked_at) as is_whole,
        (select acceptance from (${range} order by acceptance limit 1) as first) as oldest_failure
      from looked_at d where ${isMissed(where, newStamp())}`;
    type Row = Record<'oldest' | 'oldest_failure', string | null> & {
      total: number;
      is_whole: boolean;
    };
    const row = (await this.pool.query<Row>(workspace.uid, text, where.values)).rows[0] as Row;
    const first = row.is_whole ? row.oldest : row.oldest_failure;
    return {
      total: row.total,
      isWhole: row.is_whole,
      since: first ? timeOf(toStamp(first)) : null,
    };
  }
}
