import { deliveryId } from '@hookjet/records';
import { type Published, when, type World } from '../world';
import { type Story, versionsOf } from './history';

/** Invariant 1: each event reaches each endpoint that matched, or the log says truly why not. */
export function* nothingIsLost(world: World, stories: Story[]): Iterable<string> {
  for (const published of world.published.values()) yield* checkOutcome(world, published);
  for (const story of stories) {
    const { event, endpoint, row, name } = story;
    const isDeleted = !versionsOf(world, endpoint.uid).at(-1).endpoint;
    if (isDeleted || world.log.events.get(event.head.acceptance)?.outcome !== 'routed') continue;
    if (!row) yield `${name} is not in the log`;
    else if (!isTrue(world, story) && !wasReopenedLate(world, story))
      yield `${name} is wrongly ${row.state} ${row.deadReason ?? ''}`;
  }
  const { replayed } = world;
  const owed = new Set(stories.map(({ row }) => row));
  for (const row of world.log.deliveries.values()) {
    const { eventId, endpoint } = row.delivery;
    if (!owed.has(row) && !replayed.has(deliveryId(row.delivery)))
      yield `${eventId} is in the log for endpoint ${endpoint}, which did not match`;
  }
  for (const { time, data } of world.workLeft) {
    yield `a message from ${when(time)} was never finished: ${JSON.stringify(data.toString())}`;
  }
}

/** An event is sent, unless a later one with its key took its place or took it back. */
function* checkOutcome(world: World, { event, at }: Published): Iterable<string> {
  const { id, acceptance, workspace, collapseKey, retract } = event.head;
  const outcome = world.log.events.get(acceptance)?.outcome;
  if (outcome === 'routed' || (retract && outcome === 'retracted')) return;
  if (world.bannedAs[outcome]?.has(id)) return;
  const isReplacedBy = ({ event: { head }, at: laterAt }: Published) =>
    head.workspace === workspace &&
    head.collapseKey === collapseKey &&
    !!head.retract === (outcome === 'retracted') &&
    (world.reordered.has(id) || world.reordered.has(head.id)
      ? true
      : head.acceptance > acceptance && laterAt - at < 2000);
  const mayBeDropped = collapseKey && (outcome === 'collapsed' || outcome === 'retracted');
  if (!mayBeDropped || ![...world.published.values()].some(isReplacedBy)) {
    yield `${id} is wrongly ${outcome ?? 'missing from the log'}`;
  }
}

function isTrue(world: World, { id, row, requests, endpoint, at }: Story): boolean {
  const { retry } = endpoint.profile;
  switch (row.deadReason ?? row.state) {
    case 'succeeded':
      return requests.some(({ succeeded }) => succeeded);
    case 'retries_exhausted':
      return !retry.repeatLast && requests.length > retry.delays.length;
    case 'expired':
      return retry.giveUpAfter !== null && requests.length > 0;
    case 'gone':
      return requests.some(({ reply }) => reply.status === 410);
    case 'backlog_full':
      return world.limits.backlogMaxBytes < Infinity;
    case 'cancelled':
      return (
        world.bannedAt.has(row.delivery.eventId) ||
        !endpoint.active ||
        wasTurnedOff(world, endpoint, at)
      );
    case 'pending':
      // Its pack was logged and not dispatched before a crash. The worker's job cancels it.
      return !world.isCalm && !world.dispatched.has(id) && world.bannedAt.has(row.delivery.eventId);
    default:
      return false;
  }
}

/**
 * A stalled former owner's word of a failed attempt can reach the log after the delivery has truly
 * ended. The worker's search for dropped deliveries, which is not simulated, then ends it again.
 */
function wasReopenedLate(world: World, story: Story): boolean {
  const isUnfinished = /delivering|failed/.test(story.row.state);
  if (!isUnfinished || world.isCalm) return false;
  // An end that came before a retry by hand was rightly undone by it.
  return world.facts
    .filter(({ at }) => story.retriesByHand.every((retriedAt) => retriedAt < at))
    .flatMap(({ fact }) => (fact.kind === 'updates' ? fact.deliveries : []))
    .some((row) => deliveryId(row.delivery) === story.id && isTrue(world, { ...story, row }));
}

function wasTurnedOff(world: World, { uid, enabledRevision }: Story['endpoint'], since: number) {
  const byCustomer = versionsOf(world, uid).some(
    ({ endpoint, committedAt }) =>
      committedAt >= since &&
      (endpoint?.active === false || endpoint?.enabledRevision > enabledRevision),
  );
  const byDelivery = world.log.endpointUpdates.some(
    ({ endpoint, change, revision }) =>
      endpoint === uid && /gone|failing/.test(change) && revision >= enabledRevision,
  );
  return byCustomer || byDelivery;
}
