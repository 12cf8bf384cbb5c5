import type { QueryConfig } from 'pg';
import type { DeliveryKey, DeliveryState, EndpointUid, WorkspaceUid } from '@hookjet/records';
import { Conditions, type Period } from './conditions';
import { sqlList, STATES } from '../tables/columns';

export interface DeliverySearch extends Period {
  readonly workspace: WorkspaceUid;
  readonly endpoints?: readonly EndpointUid[];
  readonly eventId?: string;
  readonly eventType?: string;
  readonly states?: readonly DeliveryState[];
  /** Only those that come after this one in the list. */
  readonly after?: DeliveryKey;
}

const NEWEST_FIRST = 'order by stamp desc, endpoint_uid desc';

function conditionsOf(search: DeliverySearch): Conditions {
  const where = new Conditions()
    .add('workspace_uid =', search.workspace)
    .add('event_type =', search.eventType)
    .within('stamp', search);
  if (!search.after) return where;
  const stamp = where.bind(search.after.stamp);
  const endpoint = where.bind(search.after.endpoint);
  return where.addSql(`stamp <= ${stamp} and (stamp < ${stamp} or endpoint_uid < ${endpoint})`);
}

/**
 * Splits a search into ranges that an index holds in order, so that a page reads the head of each
 * and no more, however long the log is.
 */
function ranges(search: DeliverySearch, where: Conditions, head: string): string[] {
  const { endpoints, eventId, eventType } = search;
  const states = STATES.filter((state) => search.states?.includes(state) ?? true);
  const from = `select * from log_deliveries where ${where.sql}`;

  if (eventId !== undefined) {
    const id = where.bind(eventId);
    const owners = endpoints ? `and endpoint_uid = any(${where.bind(endpoints)})` : '';
    const matching = `${from} ${owners} and state in ${sqlList(states)}`;
    return [
      `select d.* from log_events e, lateral (${matching} and stamp = e.acceptance offset 0) d
       where e.workspace_uid = $1 and e.id = ${id}`,
      `${matching} and event_id = ${id} and redelivery_of is not null`,
    ];
  }
  if (!search.states && !endpoints && eventType === undefined) {
    // One range that is read for each state is planned once, and not once for each.
    const all = `unnest('{${STATES.join()}}'::text[]) as wanted`;
    return [`select d.* from ${all}, lateral (${from} and state = wanted ${head}) d`];
  }
  const parts = search.states ? states.map((state) => `${from} and state = '${state}'`) : [from];
  if (!endpoints) return parts.map((part) => `${part} ${head}`);
  const owners = `unnest(${where.bind(endpoints)}::int8[]) as owner (uid)`;
  return parts.map(
    (part) => `select d.* from ${owners}, lateral (${part} and endpoint_uid = owner.uid ${head}) d`,
  );
}

export function listQuery(search: DeliverySearch, limit: number, skip = 0): QueryConfig {
  const where = conditionsOf(search);
  const parts = ranges(search, where, `${NEWEST_FIRST} limit ${limit + skip}`);
  const found = `((${parts.join(') union all (')})) as found`;
  const text = `select * from ${found} ${NEWEST_FIRST} limit ${limit} offset ${skip}`;
  return { text, values: where.values };
}
