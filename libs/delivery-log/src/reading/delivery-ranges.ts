import { isPattern } from '@hookjet/policy';
import type { DeliveryKey, DeliveryState, EndpointUid, WorkspaceUid } from '@hookjet/records';
import type { QueryConfig } from 'pg';
import { sqlList, STATES } from '../tables/columns';
import { Conditions, type Period } from './conditions';

export interface Bounds extends Period {
  readonly workspace: WorkspaceUid;
  readonly endpoints?: readonly EndpointUid[];
  /** A name or a pattern. */
  readonly eventType?: string;
  readonly states?: readonly DeliveryState[];
  /** Only those that come after this one in the list. */
  readonly after?: DeliveryKey;
}

/** The deliveries that meet all of this, in the terms of the log's indexes. */
export interface Match extends Bounds {
  /** The log's types that fit the pattern in `eventType`, unless they are too many to read apart. */
  readonly types?: readonly string[];
  /** With the events that have had this id, whose stamps say which segments to read. */
  readonly event?: { readonly id: string; readonly acceptances: readonly string[] };
  readonly key?: DeliveryKey | { readonly alias: number };
  readonly messageId?: string;
  readonly reference?: string;
}

export const NEWEST_FIRST = 'order by stamp desc, endpoint_uid desc';

function conditionsOf(match: Match, values: unknown[]): Conditions {
  const { eventType, types, after } = match;
  const where = new Conditions(values)
    .add('workspace_uid =', match.workspace)
    .within('stamp', match);
  if (eventType === undefined || !isPattern(eventType)) where.add('event_type =', eventType);
  else if (!types || isFew(match)) where.add('event_type ^@', eventType.slice(0, -1));
  if (!after) return where;
  const stamp = where.bind(after.stamp);
  const endpoint = where.bind(after.endpoint);
  return where.addSql(`stamp <= ${stamp} and (stamp < ${stamp} or endpoint_uid < ${endpoint})`);
}

/** Whether an id or a reference leads to its rows, so that all else is only tested on those. */
const isFew = ({ event, key, messageId, reference }: Match): boolean =>
  (event ?? key ?? messageId ?? reference) !== undefined;

const statesOf = ({ states }: Match): DeliveryState[] =>
  STATES.filter((state) => states?.includes(state) ?? true);

/** A first delivery has its event's stamp, and a redelivery is found by its event's id. */
function rangesByReference(match: Match, where: Conditions, limit: number): string[] {
  const events = new Conditions(where.values)
    .add('e.workspace_uid =', match.workspace)
    .add('e.reference =', match.reference);
  const again = `
    select * from log_deliveries where ${where.sql} and redelivery_of is not null
      and (event_id, redelivery_of) in (select e.id, e.acceptance from log_events e where ${events.sql})`;
  events.within('e.acceptance', match).add('e.acceptance <=', match.after?.stamp);
  const first = `
    select d.* from (select acceptance from log_events e where ${events.sql} order by 1 desc offset 0) e,
      lateral (select * from log_deliveries where ${where.sql} and stamp = e.acceptance offset 0) d
    order by e.acceptance desc, endpoint_uid desc limit ${limit}`;
  return [first, again];
}

function rangesOfFew(match: Match, where: Conditions, limit: number): string[] {
  const { endpoints, event, key, messageId, reference } = match;
  where.addSql(`state in ${sqlList(statesOf(match))}`).add('message_id =', messageId);
  if (endpoints) where.addSql(`endpoint_uid = any(${where.bind(endpoints)}::int8[])`);
  if (key && 'stamp' in key) where.add('stamp =', key.stamp).add('endpoint_uid =', key.endpoint);
  else where.add('alias =', key?.alias);
  where.add('event_id =', event?.id);
  if (reference !== undefined) return rangesByReference(match, where, limit);
  const from = `select * from log_deliveries where ${where.sql}`;
  if (!event) return [from];
  return [
    `${from} and stamp = any(${where.bind(event.acceptances)})`,
    `${from} and redelivery_of is not null`,
  ];
}

/** Tests of the state, each of which an index can serve. One with a list is made for each `wanted` in it. */
function stateTests(match: Match): [test: string, each?: readonly DeliveryState[]][] {
  const { endpoints, eventType, types } = match;
  const states = statesOf(match);
  const byType = types !== undefined || (eventType !== undefined && !isPattern(eventType));
  if (!endpoints && !byType) return [['state = wanted', states]];
  if (!match.states) return [['true']];
  // Only with the state in sight can Postgres choose between its index and the type's.
  if (byType) return states.map((state) => [`state = '${state}'`]);
  const others = states.filter((state) => state !== 'succeeded');
  const tests: ReturnType<typeof stateTests> = [];
  if (others.length < states.length) tests.push([`state = 'succeeded'`]);
  if (others.length > 0) tests.push([`state = wanted and state <> 'succeeded'`, others]);
  return tests;
}

/**
 * Splits a match into ranges that an index holds in order, so that a page reads the head of each
 * and no more, however long the log is. Each is planned for every segment, so there are few.
 */
function rangesOf(match: Match, values: unknown[], limit: number): string[] {
  const where = conditionsOf(match, values);
  if (isFew(match)) return rangesOfFew(match, where, limit);

  const lists: string[] = [];
  if (match.endpoints) {
    lists.push(`unnest(${where.bind(match.endpoints)}::int8[]) as owner (uid)`);
    where.addSql('endpoint_uid = owner.uid');
  }
  if (match.types && match.states) {
    // One range for all, so that the index on states is read once if Postgres chooses it.
    where.addSql(`event_type = any(${where.bind(match.types)})`);
  } else if (match.types) {
    lists.push(`unnest(${where.bind(match.types)}::text[]) as kind (name)`);
    where.addSql('event_type = kind.name');
  }
  return stateTests(match).map(([test, states]) => {
    const each = states ? [...lists, `unnest('{${states.join()}}'::text[]) as wanted`] : lists;
    const range = `select * from log_deliveries where ${where.sql} and ${test} ${NEWEST_FIRST} limit ${limit}`;
    return each.length > 0 ? `select d.* from ${each.join(', ')}, lateral (${range}) d` : range;
  });
}

/** A page of the deliveries that fit any of the matches, of which there is at least one. */
export function pageQuery(matches: readonly Match[], limit: number, skip = 0): QueryConfig {
  const values: unknown[] = [];
  const ranges = matches.flatMap((match) => rangesOf(match, values, limit + skip));
  const once = matches.length > 1 ? 'distinct on (stamp, endpoint_uid)' : '';
  const found = `((${ranges.join(') union all (')})) as found`;
  const text = `select ${once} * from ${found} ${NEWEST_FIRST} limit ${limit} offset ${skip}`;
  return { text, values };
}
