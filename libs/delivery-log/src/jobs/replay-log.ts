import type { Selection } from '@hookjet/policy';
import {
  type Content,
  decodeContent,
  type EventHead,
  type EventOutcome,
  firstStampAt,
  type Recipient,
  type Stamp,
  timeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Conditions } from '../reading/conditions';
import type { Target } from '../resending/new-delivery';
import { binaryArray } from '../tables/binary-values';
import { IN_ANY_STATE, TEST_BODY_KEY, toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import { isSendable } from '../tables/sendable';
import { conditionsOf } from './selection-conditions';

/** What the log says of an event, to a replay for one endpoint. */
export interface LoggedEvent {
  readonly head: EventHead;
  readonly outcome: EventOutcome;
  /** It is neither erased, nor withdrawn, nor a test. */
  readonly isSendable: boolean;
  /** The endpoint has had it with success, or it is on its way there. */
  readonly isCovered: boolean;
  /** Of its content. Null if the event as published is not known. */
  readonly bytes: number | null;
}

export interface EventRange {
  readonly selection: Selection;
  readonly after?: Stamp;
  /** Only these events, each with a delivery that does not count as covering it. */
  readonly among?: readonly PlannedReplay[];
}

export interface EventPage {
  /** Oldest first. */
  readonly events: readonly LoggedEvent[];
  /** If the search was cut short: no other event is selected up to this one. */
  readonly through?: Stamp;
}

/** An event, and the stamp of the delivery that replays it. */
export type PlannedReplay = readonly [acceptance: Stamp, stamp: Stamp];

interface EventColumns {
  acceptance: string;
  occurred_at: number;
  id: string;
  type: string;
  outcome: EventOutcome;
  reference: string | null;
  audience: 'recipients' | null;
  is_sendable: boolean;
  is_covered: boolean;
  bytes: number | null;
}

interface ContentColumns {
  acceptance: string;
  data: Buffer;
  additions: Buffer | null;
}

/** A collapse window lasts a day at most. */
const LONGEST_WINDOW_MS = 25 * 3_600_000;
const NO_DATA = Buffer.from('{}');

/** A page looks at no more events than this many times its length, however few are selected. */
const SCANNED_FOR_EACH = 10;

/** The events of a workspace, or those that list one of its users, in a selection's period. */
interface Scan extends Pick<EventRange, 'selection' | 'after'> {
  readonly workspace: WorkspaceUid;
  readonly user?: string;
}

/** One index has them in this order. */
function scanOf({ workspace, user, selection, after }: Scan, values: unknown[]): string {
  const where = new Conditions(values)
    .add('workspace_uid =', workspace)
    .add('user_id =', user)
    .add('acceptance >=', selection.from)
    .add('acceptance >', after)
    .add('acceptance <', selection.before);
  const table = user === undefined ? 'log_events' : 'log_recipients';
  return `select acceptance from ${table} where ${where.sql} order by acceptance`;
}

const lists = (user: string): string => `exists (
  select from log_recipients
  where (workspace_uid, acceptance, user_id) = (e.workspace_uid, e.acceptance, ${user}) offset 0)`;

const STANDS = `state not in ('dead', 'cancelled')`;

/** A test has no content, so only an event without any is asked about. */
const IS_TEST = `(content.bytes is null and exists (
  select from log_deliveries
  where workspace_uid = e.workspace_uid and ${IN_ANY_STATE} and stamp = e.acceptance
    and body_key = '${TEST_BODY_KEY}' offset 0))`;

/** The offsets and the sum keep Postgres to the indexes that lead straight to these few rows. */
const isCovered = (endpoint: string, but: string): string => `(
  exists (
    select from log_deliveries
    where endpoint_uid = ${endpoint} and stamp = e.acceptance and ${STANDS} offset 0)
  or exists (
    select from log_deliveries
    where workspace_uid = e.workspace_uid and event_id = e.id and redelivery_of = e.acceptance
      and endpoint_uid + 0 = ${endpoint} and stamp <> all(${but}::uuid[]) and ${STANDS} offset 0))`;

const CONTENTS = `
  select c.* from unnest($2::uuid[]) as named (stamp), lateral (
    select acceptance, data, additions from log_contents
    where workspace_uid = $1 and acceptance = named.stamp offset 0) c`;

/** The latest event that listed the user $2, and was collapsed into the event $3 at $4. */
const COLLAPSED_INTO = `
  select ${isSendable('found.workspace_uid', 'found.acceptance')} as is_sendable, c.additions
  from (
    select workspace_uid, acceptance from (
      select workspace_uid, acceptance from log_recipients
      where workspace_uid = $1 and user_id = $2 and acceptance < $4 and acceptance > $5
      order by acceptance desc offset 0) r
    where exists (
      select from log_events e
      where (e.workspace_uid, e.acceptance) = (r.workspace_uid, r.acceptance)
        and outcome = 'collapsed' and detail::jsonb->>'collapsedInto' = $3 offset 0)
    limit 1) found
  left join log_contents c using (workspace_uid, acceptance)`;

const WITH_BODIES = `
  select stamp from unnest($2::uuid[]) as named (stamp)
  where exists (
    select from log_bodies b where b.workspace_uid = $1 and b.stamp = named.stamp offset 0)`;

const RECOVERY_PLANS = `
  select from recoveries r where workspace_uid = $1 and endpoint_uid = $2 and phase = 'queuing'
    and exists (select from recovery_items where recovery_id = r.id and not sent offset 0)`;

const eventOf = (workspace: WorkspaceUid, row: EventColumns): LoggedEvent => ({
  head: {
    workspace,
    acceptance: toStamp(row.acceptance),
    id: row.id,
    type: row.type,
    occurredAt: row.occurred_at,
    reference: row.reference ?? undefined,
    audience: row.audience ?? undefined,
  },
  outcome: row.outcome,
  isSendable: row.is_sendable,
  isCovered: row.is_covered,
  bytes: row.bytes,
});

/** What a replay reads of the log. */
@Injectable()
export class ReplayLog {
  constructor(private readonly pool: LogPool) {}

  /** For a user endpoint, only those that went out with its owner as a recipient. */
  async events(
    { workspace, endpoint }: Target,
    range: EventRange,
    limit: number,
  ): Promise<EventPage> {
    const { selection, after, among } = range;
    const owner = endpoint.scope === 'user' ? (endpoint.userId ?? '') : undefined;
    const isFew = Boolean(among ?? selection.eventIds) || selection.reference !== undefined;
    const index = {
      workspace: workspace.uid,
      user: owner ?? selection.recipient,
      selection,
      after,
    };
    const through = isFew ? undefined : await this.endOfScan(index, SCANNED_FOR_EACH * limit);

    const where = conditionsOf({ ...selection, recipient: undefined })
      .add('e.workspace_uid =', workspace.uid)
      .add('e.acceptance >', after)
      .add('e.acceptance <=', through);
    for (const user of new Set([owner, selection.recipient])) {
      if (user !== undefined) where.addSql(lists(where.bind(user)));
    }
    if (among) where.addSql(`e.acceptance = any(${where.bind(among.map(([event]) => event))})`);
    const selected =
      isFew || index.user === undefined
        ? `select * from log_events e where ${where.sql} order by e.acceptance`
        : `select e.* from (${scanOf(index, where.values)} limit ${SCANNED_FOR_EACH * limit}) r, lateral (
            select * from log_events e where e.acceptance = r.acceptance and ${where.sql} offset 0) e
          order by r.acceptance`;
    const own = where.bind((among ?? []).map(([, stamp]) => stamp));
    const text = `
      select e.acceptance, e.occurred_at::float8, e.id, e.type, e.outcome, e.reference, e.audience,
        ${isSendable('e.workspace_uid', 'e.acceptance')} and not ${IS_TEST} as is_sendable,
        ${isCovered(where.bind(endpoint.uid), own)} as is_covered, content.bytes
      from (${selected} limit ${limit}) e
      left join lateral (
        select octet_length(data) + coalesce(octet_length(additions), 0) as bytes from log_contents
        where (workspace_uid, acceptance) = (e.workspace_uid, e.acceptance) offset 0) content on true
      order by e.acceptance`;
    const { rows } = await this.pool.query<EventColumns>(workspace.uid, text, where.values);
    const events = rows.map((row) => eventOf(workspace.uid, row));
    return { events, through: rows.length < limit ? through : undefined };
  }

  /** It lacks one that has been erased, or has expired, since it was listed. */
  async contents(workspace: WorkspaceUid, events: readonly Stamp[]): Promise<Map<Stamp, Content>> {
    const values = [workspace, binaryArray('uuid', events)];
    const { rows } = await this.pool.query<ContentColumns>(workspace, CONTENTS, values);
    return new Map(
      rows.map((row) => [
        toStamp(row.acceptance),
        decodeContent(row.data, row.additions ?? undefined),
      ]),
    );
  }

  /** A recipient whom a collapse brought to this event, as the earlier event had them. */
  async broughtAlong(
    { workspace, id, acceptance }: EventHead,
    userId: string,
  ): Promise<Recipient | 'skipped' | 'unavailable'> {
    type Row = Pick<ContentColumns, 'additions'> & { is_sendable: boolean };
    const since = firstStampAt(timeOf(acceptance) - LONGEST_WINDOW_MS);
    const values = [workspace, userId, id, acceptance, since];
    const [row] = (await this.pool.query<Row>(workspace, COLLAPSED_INTO, values)).rows;
    if (row?.is_sendable === false) return 'skipped';
    const { recipients } = decodeContent(NO_DATA, row?.additions ?? undefined);
    return recipients.find((each) => each.userId === userId) ?? 'unavailable';
  }

  /** Those of these deliveries whose pack has reached the log. */
  async packed(workspace: WorkspaceUid, stamps: readonly Stamp[]): Promise<Set<Stamp>> {
    const values = [workspace, binaryArray('uuid', stamps)];
    const { rows } = await this.pool.query<{ stamp: string }>(workspace, WITH_BODIES, values);
    return new Set(rows.map(({ stamp }) => toStamp(stamp)));
  }

  /** Whether a recovery has chosen events for the endpoint that it has yet to send. */
  async hasRecoveryPlans({ workspace: { uid }, endpoint }: Target): Promise<boolean> {
    return Boolean((await this.pool.query(uid, RECOVERY_PLANS, [uid, endpoint.uid])).rowCount);
  }

  /** Where a look at so many events ends. Nothing if fewer are left. */
  private async endOfScan(index: Scan, events: number): Promise<Stamp | undefined> {
    const values: unknown[] = [];
    const text = `${scanOf(index, values)} offset ${events - 1} limit 1`;
    const { rows } = await this.pool.query<{ acceptance: string }>(index.workspace, text, values);
    return rows[0] && toStamp(rows[0].acceptance);
  }
}
