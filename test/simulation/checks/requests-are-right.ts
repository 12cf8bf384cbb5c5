import { deliveryId } from '@hookjet/records';
import { verifyRequest } from '@hookjet/signing';
import type { Received } from '../fakes/receivers';
import type { World } from '../world';
import { describe, type Story, versionsOf } from './history';

const CHANGE_HOLDS_WITHIN_MS = 1000;

/** The settings that a request may have been made under: those of its last second. */
function recentSettings(world: World, { endpoint, at, thawedAt }: Received) {
  const versions = versionsOf(world, endpoint);
  // A process that has just been frozen has not had that second.
  const since = at - thawedAt <= CHANGE_HOLDS_WITHIN_MS ? 0 : at - CHANGE_HOLDS_WITHIN_MS;
  return versions
    .filter((each, n) => each.committedAt <= at && !(versions[n + 1]?.committedAt < since))
    .map((each) => each.endpoint)
    .filter(Boolean);
}

/** Invariant 3: every attempt has the same bytes, signed afresh, for the current secret and URL. */
export function* requestsAreRight(world: World, stories: Story[]): Iterable<string> {
  const packed = new Map(world.log.packed.map((each) => [deliveryId(each.delivery), each]));
  for (const { id, event, requests, endpoint: atAcceptance } of stories) {
    // Fan-out can crash before it logs a pack, and does not route the event again if it is erased.
    const isLogged = packed.has(id) || world.isCalm || !world.bannedAt.has(event.head.id);
    if (requests[0] && isLogged && !world.loggedBody(packed.get(id)).equals(requests[0].body)) {
      yield `${describe(requests[0])} has another body in the log`;
    }
    for (const request of requests) {
      const { body, headers, url, at } = request;
      if (!body.includes(event.data) || !body.equals(requests[0].body)) {
        yield `${describe(request)} has another body`;
      }
      if (Number(headers['webhook-timestamp']) !== Math.floor(at / 1000)) {
        yield `${describe(request)} was not signed afresh`;
      }
      const recent = recentSettings(world, request);
      const verifies = ({ secrets }) =>
        verifyRequest(atAcceptance.profile, secrets().signing.secret, headers, body, at);
      if (recent.length > 0 && !recent.some((each) => each.url === url && verifies(each))) {
        yield `${describe(request)} has an old secret or URL`;
      }
    }
  }
}

/** Invariant 5: a change holds for the events after it and no others, and stops attempts in a second. */
export function* changesHold(world: World, stories: Story[]): Iterable<string> {
  const { replayed } = world;
  const owed = new Map(stories.map((story) => [story.id, story]));
  for (const request of world.receivers.requests) {
    const story = owed.get(request.deliveryId);
    if (!story && !replayed.has(request.deliveryId))
      yield `${describe(request)} was not subscribed to when it was accepted`;
    else if (story && !story.endpoint.active)
      yield `${describe(request)} was accepted while it was off`;
    const since = Math.max(world.bannedAt.get(request.eventId) ?? Infinity, request.thawedAt);
    if (request.at > since + CHANGE_HOLDS_WITHIN_MS) {
      yield `${describe(request)} came over a second after its erasure or withdrawal was asked for`;
    }
    // Turning an endpoint off cancels what waits, even if it is soon on again.
    const isStillWanted = ({ active, enabled }) =>
      active && (!story || enabled.sequence < story.sequence || story.retriesByHand.length > 0);
    if (!recentSettings(world, request).some(isStillWanted)) {
      yield `${describe(request)} came over a second after it was deleted or turned off`;
    } else if (recentSettings(world, request).every(({ suspended }) => suspended)) {
      yield `${describe(request)} came over a second after it was suspended`;
    }
  }
}
