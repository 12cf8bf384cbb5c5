import type {
  AcceptedEvent,
  Decision,
  EndpointUpdate,
  PendingDelivery,
  Stamp,
} from '@hookjet/records';
import type { ClientBase } from 'pg';
import { binaryArray } from '../tables/binary-values';
import { toStamp } from '../tables/columns';
import type { DeliveryRow } from '../tables/delivery-row';
import { NAMED, namedValues, type Stamped } from '../tables/named-rows';
import { isListedIn } from '../tables/sendable';
import type { Fold } from './fold';

/** What a fold has for workspaces and endpoints that still exist, with no erased event's content. */
export interface LiveRows {
  readonly workspaces: readonly number[];
  /** The workspaces and endpoints that were left out. */
  readonly deleted: ReadonlySet<number>;
  readonly contents: readonly AcceptedEvent[];
  readonly whole: readonly PendingDelivery[];
  readonly events: readonly Decision[];
  readonly deliveries: readonly DeliveryRow[];
  /** The deliveries that were left out, of workspaces that still exist. */
  readonly orphaned: readonly DeliveryRow[];
  readonly pauses: readonly EndpointUpdate[];
  /** Of all of these, with repeats. */
  readonly stamps: readonly Stamp[];
  /** The events and deliveries among them that are to be erased once they are written. */
  readonly erased: readonly Stamped[];
  /** The deliveries among them whose event is withdrawn. */
  readonly withdrawn: readonly Stamped[];
}

const latestIn = (table: string): string =>
  `(select acceptance from ${table} where workspace_uid = named.uid order by 1 desc limit 1)`;

/** Those that were deleted, and the latest event of each workspace that has erased or withdrawn any. */
const OWNERS = `
  select uid::float8, null::uuid as latest from unnest($1::int8[]) as named (uid)
  where not exists (select from workspaces w where w.uid = named.uid)
  union all
  select uid, null from unnest($2::int8[]) as named (uid)
  where not exists (select from endpoints e where e.uid = named.uid)
  union all
  select uid, latest from unnest($1::int8[]) as named (uid), lateral (
    select greatest(${latestIn('erased_events')}, ${latestIn('withdrawn_events')}) as latest offset 0) listed
  where latest is not null`;

const LISTED = `
  select * from (
    select stamp, ${isListedIn('erased_events', 'named.workspace', 'named.stamp')} as erased,
      ${isListedIn('withdrawn_events', 'named.workspace', 'named.stamp')} as withdrawn
    from ${NAMED} offset 0) found
  where erased or withdrawn`;

type OfEvent = Pick<Decision, 'workspace' | 'acceptance'>;

/** Workspaces and endpoints draw their uids from one range, so one set serves for both. */
async function findOwners(
  client: ClientBase,
  workspaces: number[],
  endpoints: number[],
): Promise<{ deleted: Set<number>; latestListed: Map<number, Stamp> }> {
  const found = { deleted: new Set<number>(), latestListed: new Map<number, Stamp>() };
  if (workspaces.length + endpoints.length === 0) return found;
  const { rows } = await client.query<{ uid: number; latest: string | null }>(OWNERS, [
    binaryArray('int8', workspaces),
    binaryArray('int8', endpoints),
  ]);
  for (const { uid, latest } of rows) {
    if (latest === null) found.deleted.add(uid);
    else found.latestListed.set(uid, toStamp(latest));
  }
  return found;
}

async function findListed(
  client: ClientBase,
  among: readonly OfEvent[],
): Promise<Record<'erased' | 'withdrawn', Set<Stamp>>> {
  const found = { erased: new Set<Stamp>(), withdrawn: new Set<Stamp>() };
  if (among.length === 0) return found;
  const named = among.map(({ workspace, acceptance }) => ({ workspace, stamp: acceptance }));
  type Row = { stamp: string; erased: boolean; withdrawn: boolean };
  for (const row of (await client.query<Row>(LISTED, namedValues(named))).rows) {
    if (row.erased) found.erased.add(toStamp(row.stamp));
    if (row.withdrawn) found.withdrawn.add(toStamp(row.stamp));
  }
  return found;
}

export async function liveRowsOf(client: ClientBase, fold: Fold): Promise<LiveRows> {
  const [contents, events] = [[...fold.contents.values()], [...fold.events.values()]];
  const deliveries = [...fold.deliveries.values()];
  const ofEndpoints = [...deliveries, ...fold.whole].map(({ delivery }) => delivery);
  const all: OfEvent[] = [...contents.map(({ head }) => head), ...events, ...ofEndpoints];
  const workspaces = [...new Set(all.map(({ workspace }) => workspace))];
  const ofHealth = [...fold.endpointUpdates, ...fold.failures.failing];
  const endpoints = new Set([...ofEndpoints, ...ofHealth].map((it) => it.endpoint));

  const { deleted, latestListed } = await findOwners(client, workspaces, [...endpoints]);
  const { erased, withdrawn } = await findListed(
    client,
    all.filter(({ workspace, acceptance }) => acceptance <= (latestListed.get(workspace) ?? '')),
  );
  const lives = ({ endpoint }: { endpoint: number }): boolean => !deleted.has(endpoint);
  const isErased = ({ acceptance }: OfEvent): boolean => erased.size > 0 && erased.has(acceptance);
  const live = {
    contents: contents.filter(({ head }) => !deleted.has(head.workspace) && !isErased(head)),
    whole: fold.whole.filter(({ delivery }) => lives(delivery) && !isErased(delivery)),
    events: events.filter(({ workspace }) => !deleted.has(workspace)),
    deliveries: deliveries.filter(({ delivery }) => lives(delivery)),
  };
  return {
    ...live,
    workspaces,
    deleted,
    orphaned: deliveries.filter(
      ({ delivery }) => !lives(delivery) && !deleted.has(delivery.workspace),
    ),
    pauses: fold.endpointUpdates.filter(
      (update) => lives(update) && (update.change === 'paused' || update.change === 'resumed'),
    ),
    stamps: [
      ...live.contents.map(({ head }) => head.acceptance),
      ...live.events.map(({ acceptance }) => acceptance),
      ...[...live.deliveries, ...live.whole].map(({ delivery }) => delivery.stamp),
    ],
    erased: [
      ...events.filter(isErased).map((event) => ({ ...event, stamp: event.acceptance })),
      ...ofEndpoints.filter(isErased),
    ],
    withdrawn: withdrawn.size > 0 ? ofEndpoints.filter((it) => withdrawn.has(it.acceptance)) : [],
  };
}
