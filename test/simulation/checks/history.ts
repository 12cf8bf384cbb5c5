import type { EndpointSnapshot } from '@hookjet/directory';
import { subscribes } from '@hookjet/policy';
import { deliveryId, type EndpointUid } from '@hookjet/records';
import { workspaceOf } from '../customers';
import type { Received } from '../fakes/receivers';
import { type Published, when, type World } from '../world';

/** One event at one endpoint: what was owed, what was sent and what the log says. */
export interface Story extends Published {
  readonly id: string;
  /** For messages. */
  readonly name: string;
  /** As it was when the event was accepted. */
  readonly endpoint: EndpointSnapshot;
  readonly requests: Received[];
  readonly row?: { state: string; attemptCount: number; deadReason?: string; endedAt?: number };
  /** When a person asked for it to be retried. */
  readonly retriesByHand: number[];
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  }
  return groups;
}

export const describe = ({ attempt, eventId, endpoint, at }: Received): string =>
  `attempt ${attempt} of ${eventId} to endpoint ${endpoint} at ${when(at)}`;

interface EndpointVersion {
  /** Undefined once it is deleted. */
  readonly endpoint?: EndpointSnapshot;
  readonly committedAt: number;
}

const versions = new WeakMap<World, Map<number, EndpointVersion[]>>();

/** An endpoint's settings after each change to it. */
export function versionsOf(world: World, uid: number): EndpointVersion[] {
  if (!versions.has(world)) versions.set(world, new Map());
  const known = versions.get(world);
  if (!known.has(uid)) {
    const all = world.database.versions.get(workspaceOf(uid)).map(({ snapshot, committedAt }) => ({
      endpoint: snapshot.endpoints.get(uid as EndpointUid),
      committedAt,
    }));
    known.set(
      uid,
      all.filter(({ endpoint }, n) => endpoint !== all[n - 1]?.endpoint),
    );
  }
  return known.get(uid);
}

/** A story for each endpoint that matched each event at its acceptance, in the order of acceptance. */
export function storiesOf(world: World): Story[] {
  const { replayed, receivers } = world;
  const live = receivers.requests.filter((each) => !replayed.has(each.deliveryId));
  const requests = groupBy(live, (each) => `${each.eventId} ${each.endpoint}`);
  return [...world.published.values()].flatMap((published) => {
    const { workspace, type, id: eventId, acceptance: stamp } = published.event.head;
    if (published.event.head.audience === 'recipients') return [];
    const { endpoints } = world.database.at(workspace, published.sequence);
    const matched = [...endpoints.values()].filter((each) => subscribes(each.eventTypes, type));
    return matched.map((endpoint) => {
      const id = deliveryId({ stamp, endpoint: endpoint.uid });
      return {
        ...published,
        id,
        name: `${eventId} (accepted at ${when(published.at)}) to endpoint ${endpoint.uid}`,
        endpoint,
        requests: requests.get(`${eventId} ${endpoint.uid}`) ?? [],
        row: world.log.deliveries.get(stamp + endpoint.uid),
        retriesByHand: world.retriesByHand
          .filter((each) => each.deliveryId === id)
          .map(({ at }) => at),
      };
    });
  });
}
