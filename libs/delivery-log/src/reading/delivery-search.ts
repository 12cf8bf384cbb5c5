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

/** With the events that have had its `eventId`, whose stamps say which segments to read. */
type ResolvedSearch = Omit<DeliverySearch, 'eventId'> & {
  readonly event?: { readonly id: string; readonly acceptances: readonly string[] };
};

const NEWEST_FIRST = 'order by stamp desc, endpoint_uid desc';

function conditionsOf(search: ResolvedSearch): Conditions {
  const where = new Conditions()
    .add('workspace_uid =', search.workspace)
    .add('event_type =', search.eventType)
    .within('stamp', search);
  if (!search.after) return where;
  const stamp = where.bind(search.after.stamp);
  const endpoint = where.bind(search.after.endpoint);
  return where.addSql(`stamp <= ${stamp} and (stamp < ${stamp} or endpoint_uid < ${endpoint})`);
}

/** Tests of the state, each of which an index can serve. One with a list is made for each `wanted` in it. */
function stateTests(search: ResolvedSearch): [test: string, each?: readonly DeliveryState[]][] {
  const { endpoints, eventType } = search;
  const states = STATES.filter((state) => search.states?.includes(state) ?? true);
  if (!endpoints && eventType === undefined) return [['state = wanted', states]];
  if (!search.states) return [['true']];
  // Only with the state in sight can Postgres choose between its index and the type's.
  if (eventType !== undefined) return states.map((state) => [`state = '${state}'`]);
  const others = states.filter((state) => state !== 'succeeded');
  const tests: ReturnType<typeof stateTests> = [];
  if (others.length < states.length) tests.push([`state = 'succeeded'`]);
  if (others.length > 0) tests.push([`state = wanted and state <> 'succeeded'`, others]);
  return tests;
}

/**
 * Splits a search into ranges that an index holds in order, so that a page reads the head of each
 * and no more, however long the log is. Each is planned for every segment, so there are few.
 */
function ranges(search: ResolvedSearch, where: Conditions, head: string): string[] {
  const { endpoints, event } = search;
  const from = `select * from log_deliveries where ${where.sql}`;
  const owners = endpoints && `${where.bind(endpoints)}::int8[]`;

  if (event) {
    const states = sqlList(STATES.filter((state) => search.states?.includes(state) ?? true));
    const matching = `${from} and state in ${states} ${owners ? `and endpoint_uid = any(${owners})` : ''}`;
    return [
      `${matching} and stamp = any(${where.bind(event.acceptances)})`,
      `${matching} and event_id = ${where.bind(event.id)} and redelivery_of is not null`,
    ];
  }
  return stateTests(search).map(([test, states]) => {
    const lists = [
      owners && `unnest(${owners}) as owner (uid)`,
      states && `unnest('{${states.join()}}'::text[]) as wanted`,
    ].filter(Boolean);
    const range = `${from} and ${test} ${owners ? 'and endpoint_uid = owner.uid' : ''} ${head}`;
    return lists.length > 0 ? `select d.* from ${lists.join(', ')}, lateral (${range}) d` : range;
  });
}

export function listQuery(search: ResolvedSearch, limit: number, skip = 0): QueryConfig {
  const where = conditionsOf(search);
  const parts = ranges(search, where, `${NEWEST_FIRST} limit ${limit + skip}`);
  const found = `((${parts.join(') union all (')})) as found`;
  const text = `select * from ${found} ${NEWEST_FIRST} limit ${limit} offset ${skip}`;
  return { text, values: where.values };
}
