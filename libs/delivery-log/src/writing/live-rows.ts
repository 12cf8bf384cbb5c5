import type {
  AcceptedEvent,
  Decision,
  EndpointUpdate,
  PendingDelivery,
  Stamp,
} from '@hookjet/records';
import type { ClientBase } from 'pg';
import { binaryArray } from '../tables/binary-array';
import { toStamp } from '../tables/columns';
import type { DeliveryRow } from '../tables/delivery-row';
import { NAMED, namedValues, type Stamped } from '../tables/erase-rows';
import type { Fold } from './fold';

/** What a fold has for workspaces and endpoints that still exist, with no erased event's content. */
export interface LiveRows {
  readonly workspaces: readonly number[];
  readonly contents: readonly AcceptedEvent[];
  readonly whole: readonly PendingDelivery[];
  readonly events: readonly Decision[];
  readonly deliveries: readonly DeliveryRow[];
  readonly pauses: readonly EndpointUpdate[];
  /** Of all of these, with repeats. */
  readonly stamps: readonly Stamp[];
  /** The events and deliveries among them that are to be erased once they are written. */
  readonly erased: readonly Stamped[];
}

/** Those that were deleted, and the workspaces that have ever erased an event. */
const OWNERS = `
  select uid::float8, true as deleted from unnest($1::int8[]) as named (uid)
  where not exists (select from workspaces w where w.uid = named.uid)
  union all
  select uid, true from unnest($2::int8[]) as named (uid)
  where not exists (select from endpoints e where e.uid = named.uid)
  union all
  select uid, false from unnest($1::int8[]) as named (uid)
  where exists (select from erased_events where workspace_uid = named.uid offset 0)`;

const ERASED = `
  select stamp from ${NAMED}
  where exists (
    select from erased_events
    where (workspace_uid, acceptance) = (named.workspace, named.stamp) offset 0)`;

type OfEvent = Pick<Decision, 'workspace' | 'acceptance'>;

/** Workspaces and endpoints draw their uids from one range, so one set serves for both. */
async function findOwners(
  client: ClientBase,
  workspaces: number[],
  endpoints: number[],
): Promise<{ deleted: Set<number>; erasing: Set<number> }> {
  const found = { deleted: new Set<number>(), erasing: new Set<number>() };
  if (workspaces.length + endpoints.length === 0) return found;
  const { rows } = await client.query<{ uid: number; deleted: boolean }>(OWNERS, [
    binaryArray('int8', workspaces),
    binaryArray('int8', endpoints),
  ]);
  for (const { uid, deleted } of rows) found[deleted ? 'deleted' : 'erasing'].add(uid);
  return found;
}

async function findErased(client: ClientBase, among: readonly OfEvent[]): Promise<Set<Stamp>> {
  if (among.length === 0) return new Set();
  const named = among.map(({ workspace, acceptance }) => ({ workspace, stamp: acceptance }));
  const { rows } = await client.query<{ stamp: string }>(ERASED, namedValues(named));
  return new Set(rows.map(({ stamp }) => toStamp(stamp)));
}

export async function liveRowsOf(client: ClientBase, fold: Fold): Promise<LiveRows> {
  const [contents, events] = [[...fold.contents.values()], [...fold.events.values()]];
  const deliveries = [...fold.deliveries.values()];
  const ofEndpoints = [...deliveries, ...fold.whole].map(({ delivery }) => delivery);
  const all: OfEvent[] = [...contents.map(({ head }) => head), ...events, ...ofEndpoints];
  const workspaces = [...new Set(all.map(({ workspace }) => workspace))];
  const endpoints = new Set([...ofEndpoints, ...fold.endpointUpdates].map((it) => it.endpoint));

  const { deleted, erasing } = await findOwners(client, workspaces, [...endpoints]);
  const erased = await findErased(
    client,
    all.filter(({ workspace }) => erasing.has(workspace)),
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
  };
}
