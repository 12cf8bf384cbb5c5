import { hastenedTo, type Selection } from '@hookjet/policy';
import { type EndpointUid, firstStampAt } from '@hookjet/records';
import { type Story, versionsOf } from './checks/history';
import { workspaceOf } from './customers';
import type { World } from './world';

/** Like the API's `retry-waiting`. `skewMs` is how far its clock is ahead of delivery's. */
export function retryWaiting(
  world: World,
  uid: EndpointUid,
  fields?: Partial<Selection>,
  skewMs = 0,
): void {
  void world.database.change(workspaceOf(uid), (endpoints) => {
    const endpoint = endpoints.get(uid);
    if (!endpoint?.active) return;
    const at = Math.max(world.timeline.now + skewMs, (endpoint.hastenings.at(-1)?.at ?? 0) + 1);
    const selection = fields && { before: firstStampAt(at), ...fields };
    endpoints.set(uid, { ...endpoint, hastenings: [...endpoint.hastenings, { at, selection }] });
    world.tell(`endpoint ${uid} has its waiting retries made due: ${JSON.stringify(fields ?? {})}`);
  });
}

/** At an endpoint where one waits. Delivery can tell a type by itself, and must ask about a reference. */
export function retrySomeWaiting(world: World): void {
  const { random, log } = world;
  const failed = [...log.deliveries.values()].filter(({ state }) => state === 'failed');
  if (failed.length === 0) return;
  const fields = random.pick([
    undefined,
    { eventTypes: ['order.paid'] },
    { reference: 'person-1' },
  ]);
  retryWaiting(world, random.pick(failed).delivery.endpoint, fields, random.pick([0, 0, 700]));
}

/** When the retry of an attempt that failed at `failedAt` was made due; infinite if it was not. */
export function madeDueAt(world: World, { endpoint, event }: Story, failedAt: number): number {
  const { acceptance, id: eventId, type: eventType, reference } = event.head;
  const last = versionsOf(world, endpoint.uid).findLast((each) => each.endpoint).endpoint;
  const retry = {
    delivery: { acceptance, eventId, eventType },
    progress: { lastFailedAt: failedAt },
  } as Parameters<typeof hastenedTo>[1];
  return hastenedTo(last, retry, { reference, recipients: [] });
}
