import { isPattern, matchesType } from '@hookjet/policy';
import { type EndpointUid, parseDeliveryId } from '@hookjet/records';
import type { LogPool } from '../tables/log-pool';
import { Conditions } from './conditions';
import type { Bounds, Match } from './delivery-ranges';

export interface DeliverySearch extends Bounds {
  readonly eventId?: string;
  /** Only those that go by one of these names, or went to one of these endpoints. */
  readonly anyOf?: {
    /** Each may be an event's id, reference or type, a pattern, an id on the wire or a delivery's id. */
    readonly names: readonly string[];
    readonly endpoints: readonly EndpointUid[];
  };
}

/** A pattern that fits more types than this fits so many rows that they are read in one range. */
const MOST_TYPES = 100;
/** How an id that a recipient has of its own ends, whatever the profile's prefix. */
export const MESSAGE_ID = /[0-9a-f]{32}$/;

/** Steps from each type between $2 and $3 to the next, reading nothing in between. */
const TYPES = `
  with recursive found (name) as (
    select min(event_type) from log_deliveries where workspace_uid = $1 and event_type between $2 and $3
    union all
    select (select min(event_type) from log_deliveries
      where workspace_uid = $1 and event_type > name and event_type <= $3)
    from found where name is not null)
  select name from found where name is not null limit ${MOST_TYPES + 1}`;

const REFERENCE = `
  select from log_events where workspace_uid = $1 and reference = $2 order by acceptance desc limit 1`;

/** The one that takes only types which both take, if there are any. */
function narrower(one: string, other = '*'): string | undefined {
  if (matchesType(other, one)) return one;
  return matchesType(one, other) ? other : undefined;
}

async function ofEvent(pool: LogPool, match: Match, id: string): Promise<Match[]> {
  if (match.event) return match.event.id === id ? [match] : [];
  const where = new Conditions().add('workspace_uid =', match.workspace).add('id =', id);
  const text = `select acceptance from log_events where ${where.sql}`;
  const { rows } = await pool.query<{ acceptance: string }>(match.workspace, text, where.values);
  return [{ ...match, event: { id, acceptances: rows.map(({ acceptance }) => acceptance) } }];
}

async function ofType(pool: LogPool, match: Match, wanted: string): Promise<Match[]> {
  const { workspace } = match;
  const eventType = narrower(wanted, match.eventType);
  if (eventType === undefined) return [];
  if (eventType === '*') return [{ ...match, eventType: undefined }];
  // No type has a character that sorts after the tilde.
  const span = [eventType.replace(/\*$/, ''), eventType.replace(/\*$/, '~')];
  const { rows } = await pool.query<{ name: string }>(workspace, TYPES, [workspace, ...span]);
  if (rows.length <= 1)
    return rows.map(({ name }) => ({ ...match, eventType: name, types: undefined }));
  const types = rows.length > MOST_TYPES ? undefined : rows.map(({ name }) => name);
  return [{ ...match, eventType, types }];
}

/** Leaves out what the name cannot be, since each match is planned for every segment. */
async function named(pool: LogPool, match: Match, name: string): Promise<Match[]> {
  const { workspace } = match;
  const key = parseDeliveryId(name);
  const [events, types, references] = await Promise.all([
    ofEvent(pool, match, name),
    ofType(pool, match, name),
    pool.query(workspace, REFERENCE, [workspace, name]),
  ]);
  return [
    ...events.filter(({ event }) => event?.acceptances.length),
    ...types,
    ...(references.rowCount ? [{ ...match, reference: name }] : []),
    ...(key ? [{ ...match, key }] : []),
    ...(MESSAGE_ID.test(name) ? [{ ...match, messageId: name }] : []),
  ];
}

/** Looks up what a search names. Its deliveries are those that fit any of the answers. */
export async function matchesOf(pool: LogPool, search: DeliverySearch): Promise<Match[]> {
  const { eventId, anyOf, ...bounds } = search;
  const { eventType } = bounds;
  let match: Match | undefined = bounds;
  if (eventId !== undefined) [match] = await ofEvent(pool, match, eventId);
  if (match && eventType && isPattern(eventType)) [match] = await ofType(pool, match, eventType);
  if (!match) return [];
  if (!anyOf) return [match];

  const endpoints = anyOf.endpoints.filter((uid) => bounds.endpoints?.includes(uid) ?? true);
  const matches: Match[] = endpoints.length > 0 ? [{ ...match, endpoints }] : [];
  for (const name of anyOf.names) matches.push(...(await named(pool, match, name)));
  return matches;
}
