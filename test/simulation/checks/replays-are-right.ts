import { selectorOf, subscribes } from '@hookjet/policy';
import { deliveryId, type Stamp } from '@hookjet/records';
import type { FakeJob } from '../fakes/worker';
import { when, type World } from '../world';
import { describe, groupBy, versionsOf } from './history';

const nameOf = ({ endpoint, startedAt }: FakeJob): string =>
  `the replay to endpoint ${endpoint} from ${when(startedAt)}`;

const requestsOf = ({ receivers }: World, { endpoint }: FakeJob, stamp: Stamp) =>
  receivers.requests.filter((each) => each.deliveryId === deliveryId({ stamp, endpoint }));

const eventAt = ({ published }: World, acceptance: Stamp) =>
  [...published.values()].find(({ event }) => event.head.acceptance === acceptance).event;

const deliveriesOf = ({ log }: World, { endpoint }: FakeJob, acceptance: Stamp) =>
  [...log.deliveries.values()].filter(
    ({ delivery }) => delivery.endpoint === endpoint && delivery.acceptance === acceptance,
  );

/** Whether the job may send the event, under each of the endpoint's settings while it ran. */
function verdictsOn(world: World, job: FakeJob, acceptance: Stamp): boolean[] {
  const { workspace, id, type, audience } = eventAt(world, acceptance).head;
  const isSelected =
    workspace === job.owner &&
    selectorOf(job.selection)({ acceptance, eventId: id, eventType: type });
  const isRouted = world.log.events.get(acceptance)?.outcome === 'routed';
  return versionsOf(world, job.endpoint)
    .filter(
      ({ committedAt }, n, all) =>
        !(committedAt > job.endedAt || all[n + 1]?.committedAt < job.startedAt),
    )
    .map(
      ({ endpoint }) =>
        isSelected && isRouted && !audience && !!endpoint && subscribes(endpoint.eventTypes, type),
    );
}

/** Invariant 1: a replay ends, having skipped nothing, and each of its deliveries ends too. */
export function* replaysSkipNothing(world: World): Iterable<string> {
  for (const job of world.replays) {
    if (!job.isClosed) yield `${nameOf(job)} never ended`;
    for (const [stamp, { event }] of job.sent) {
      const state = world.log.deliveries.get(stamp + job.endpoint)?.state;
      const hasArrived = requestsOf(world, job, stamp).some(({ succeeded }) => succeeded);
      const isWrong =
        state === 'succeeded' ? !hasArrived : world.isCalm && !/dead|cancelled/.test(state);
      const isDeleted = !versionsOf(world, job.endpoint).at(-1).endpoint;
      if (isWrong && !isDeleted)
        yield `${eventAt(world, event).head.id} of ${nameOf(job)} is wrongly ${state}`;
    }
    if (job.state !== 'completed') continue;
    if (world.isCalm && job.done !== job.sent.size)
      yield `${nameOf(job)} miscounted its deliveries`;
    const sent = new Set([...job.sent.values()].map(({ event }) => event));
    for (const acceptance of [...job.routed].filter((each) => !sent.has(each))) {
      const { id } = eventAt(world, acceptance).head;
      if (world.bannedAt.has(id) || !verdictsOn(world, job, acceptance).every(Boolean)) continue;
      // The log may be two seconds behind.
      const wasCovered = deliveriesOf(world, job, acceptance).some(
        ({ state, endedAt }) => state === 'succeeded' || !(endedAt < job.startedAt - 2000),
      );
      if (job.only === 'all' || !wasCovered) yield `${nameOf(job)} skipped ${id}`;
    }
  }
}

/** Invariant 2: a replay repeats only after a fault and under the same id, and `missing` makes no copy. */
export function* replaysRepeatNothing(world: World): Iterable<string> {
  const byHand = new Set(world.retriesByHand.map((each) => each.deliveryId));
  for (const job of world.replays) {
    for (const [acceptance, own] of groupBy(job.sent, ([, { event }]) => event)) {
      const { id } = eventAt(world, acceptance).head;
      if (own.length > 1) yield `${nameOf(job)} sent ${id} under ${own.length} ids`;
      if (!world.isCalm) continue;
      const [[stamp, { at }]] = own;
      const requests = requestsOf(world, job, stamp);
      const repeat = requests.find(
        (each, n) => requests[n - 1]?.succeeded || requests[n - 1]?.attempt >= each.attempt,
      );
      if (repeat) yield `${describe(repeat)} is a duplicate`;
      const wasCovered = deliveriesOf(world, job, acceptance).some(
        ({ delivery, state, endedAt }) =>
          delivery.stamp < stamp &&
          (state === 'succeeded' || endedAt > at) &&
          !byHand.has(deliveryId(delivery)),
      );
      if (job.only === 'missing' && wasCovered)
        yield `${nameOf(job)} sent ${id}, which was not missing`;
    }
  }
}

/** Invariant 3: it sends only the events that are the endpoint's, as they were published, oldest first. */
export function* replaysSendTheRightEvents(world: World): Iterable<string> {
  for (const job of world.replays) {
    const isOrdered = versionsOf(world, job.endpoint).some(({ endpoint }) => endpoint?.ordered);
    let last = { event: '', at: 0 };
    for (const [stamp, { event }] of job.sent) {
      const { head, data } = eventAt(world, event);
      if (!verdictsOn(world, job, event).some(Boolean))
        yield `${nameOf(job)} wrongly sent ${head.id}`;
      const requests = requestsOf(world, job, stamp);
      const time = new Date(head.occurredAt).toISOString();
      for (const request of requests) {
        const { eventId, body } = request;
        if (eventId !== head.id || !body.includes(data) || !body.includes(time))
          yield `${describe(request)} has another body`;
      }
      const at = requests[0]?.at ?? last.at;
      if (event < last.event || (isOrdered && world.isCalm && at < last.at))
        yield `${nameOf(job)} sent ${head.id} out of order`;
      last = { event, at };
    }
  }
}

/** Invariant 4: live events wait behind no more of a replay than a rate limit lets go in about a second. */
export function* replaysKeepPace(world: World): Iterable<string> {
  if (!world.isCalm) return;
  for (const [uid, jobs] of groupBy(world.replays, ({ endpoint }) => endpoint)) {
    const { rateLimit } = versionsOf(world, uid).find(({ endpoint }) => endpoint).endpoint;
    const waits = jobs.flatMap((job) =>
      [...job.sent].map(([stamp, { at }]) => ({
        from: at,
        until:
          requestsOf(world, job, stamp)[0]?.at ?? world.log.deliveries.get(stamp + uid)?.endedAt,
      })),
    );
    for (const { from: now } of rateLimit ? waits : []) {
      const waiting = waits.filter(({ from, until }) => from <= now && until > now);
      // A new worker does not know what the last one had sent.
      const workers =
        1 +
        world.workerStarts.filter((at) => at <= now && waiting.some(({ from }) => from < at))
          .length;
      if (waiting.length <= workers * (rateLimit + 1)) continue;
      yield `${waiting.length} replayed deliveries waited for endpoint ${uid} at ${when(now)}`;
      break;
    }
  }
}
