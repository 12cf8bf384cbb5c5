import type { WorkspaceUid } from '@hookjet/records';
import { IMPORTERS, witnessOf, workspaceOf } from '../customers';
import type { Received } from '../fakes/receivers';
import { madeDueAt } from '../hastenings';
import { when, type World } from '../world';
import { describe, groupBy, type Story, versionsOf } from './history';

/** Invariant 4: waiting spends no attempt, each wait is kept to, and no endpoint or workspace delays another. */
export function* waitingCostsNothing(world: World, stories: Story[]): Iterable<string> {
  for (const story of stories) {
    yield* checkSchedule(world, story);
    if (world.isCalm) yield* checkWitness(world, story);
  }
  for (const own of groupBy(stories, ({ endpoint }) => endpoint.uid).values()) {
    if (own[0].endpoint.ordered) yield* checkOrder(world, own);
    if (!world.isCalm) continue;
    const requests = world.receivers.requests.filter(
      ({ endpoint }) => endpoint === own[0].endpoint.uid,
    );
    for (const check of [checkPace, checkPausing, checkIdling]) yield* check(world, own, requests);
  }
  if (world.isCalm) for (const uid of IMPORTERS) yield* checkWorkspacePace(world, uid);
  for (const partition of world.isCalm ? world.broker.partitions : []) {
    if (partition.table('finished').size > 0) yield 'what a former owner finished stays in STATE';
  }
  if (world.deliveriesInMemory > 0) yield `${world.deliveriesInMemory} deliveries stay in memory`;
}

function* checkSchedule(world: World, story: Story): Iterable<string> {
  const { requests, row, name, retriesByHand } = story;
  const { delays, jitter } = story.endpoint.profile.retry;
  if (retriesByHand.length > 0) return;
  const made = new Set(requests.map(({ attempt }) => attempt)).size;
  if (row?.attemptCount > made)
    yield `${name} spent ${row.attemptCount} attempts, and made ${made}`;
  for (const request of requests.filter(({ attempt }) => attempt > 1)) {
    const dueAt = requests
      .filter(({ attempt }) => attempt === request.attempt - 1)
      .map(({ endedAt, reply, attempt }) => {
        const scheduled = (delays[attempt - 1] ?? delays.at(-1)) * (1 - jitter);
        const wait = reply.retryAfter ? reply.retryAfter * 1000 : scheduled;
        return Math.min(endedAt + wait, madeDueAt(world, story, endedAt));
      });
    if (request.at < Math.min(...dueAt) - 1) yield `${describe(request)} came before it was due`;
  }
}

/** A workspace that had to be passed over is gone back for within two seconds. */
function settingsBackAt({ outages }: World, workspace: number, before: number): number {
  return outages
    .filter((each) => (each.workspace ?? workspace) === workspace && each.from <= before)
    .reduce((latest, { until }) => Math.max(latest, until + 2000), 0);
}

/** A healthy endpoint waits under 2 s, or 5 s on a cluster, whatever floods its partition and whoever owns it. */
function* checkWitness(world: World, { event, endpoint, requests, at, name }: Story) {
  const { workspace, collapseKey } = event.head;
  if (endpoint.uid !== witnessOf(workspace) || collapseKey || requests.length === 0) return;
  const arrivedAt = requests[0].at;
  const waited = arrivedAt - Math.max(at, settingsBackAt(world, workspace, arrivedAt));
  if (waited >= (world.broker.clustered ? 5000 : 2000)) yield `${name} waited ${waited} ms`;
}

/** No event is tried before each earlier one has had its last attempt, repeats aside. */
function* checkOrder(world: World, stories: Story[]): Iterable<string> {
  const inOrder = stories.filter(
    ({ event: { head }, requests, retriesByHand }) =>
      requests.length > 0 &&
      !head.collapseKey &&
      !world.reordered.has(head.id) &&
      retriesByHand.length === 0,
  );
  for (const [index, { requests }] of inOrder.entries()) {
    const before = inOrder[index - 1]?.requests;
    const earliest = world.isCalm ? before?.at(-1).endedAt : before?.[0].at;
    if (requests[0].at < earliest) yield `${describe(requests[0])} came out of order`;
  }
}

/** The rate limit, the profile's concurrency, and the waits that the receiver asked for. */
function* checkPace(world: World, stories: Story[], requests: Received[]): Iterable<string> {
  const { uid, rateLimit, profile, ordered } = stories[0].endpoint;
  const byHand = stories.flatMap(({ retriesByHand }) => retriesByHand);
  const changes = versionsOf(world, uid).map(({ committedAt }) => committedAt);
  for (const [index, request] of requests.entries()) {
    const earlier = requests.slice(Math.max(0, index - 100), index);
    if (rateLimit && request.at - earlier.at(-rateLimit)?.at < 1000) {
      yield `${describe(request)} is over the limit of ${rateLimit} a second`;
    }
    const open = earlier.filter(({ endedAt }) => endedAt > request.at).length;
    if (open >= (ordered ? 1 : profile.concurrency)) yield `${describe(request)} joined ${open}`;
    const asker = earlier.find(
      ({ reply, endedAt }) =>
        endedAt < request.at && request.at < endedAt + reply.retryAfter * 1000,
    );
    // A retry by hand goes at once, and a change can end the wait.
    const mayHaveEnded = (time: number) => time > asker.at - 10_000 && time <= request.at;
    if (asker && ![...byHand, ...changes].some(mayHaveEnded)) {
      yield `${describe(request)} came in the wait asked for at ${when(asker.endedAt)}`;
    }
  }
}

function* checkWorkspacePace({ database, receivers }: World, uid: WorkspaceUid): Iterable<string> {
  const [{ workspaceRateLimit: limit }] = database.latest(uid).endpoints.values();
  const requests = receivers.requests.filter(({ endpoint }) => workspaceOf(endpoint) === uid);
  for (const [index, request] of limit ? requests.entries() : []) {
    if (request.at - requests[index - limit]?.at < 1000) {
      yield `${describe(request)} is over its workspace's limit of ${limit} a second`;
    }
  }
}

/** After a long run of failures, one attempt goes at a time. */
function* checkPausing(world: World, stories: Story[], requests: Received[]): Iterable<string> {
  const { uid, profile } = stories[0].endpoint;
  const byHand = new Set(
    stories.filter((each) => each.retriesByHand.length > 0).map(({ id }) => id),
  );
  const changes = versionsOf(world, uid).map(({ committedAt }) => committedAt);
  for (const [index, request] of requests.entries()) {
    const earlier = requests.slice(Math.max(0, index - 100), index);
    const ended = earlier.filter(({ endedAt }) => endedAt < request.at);
    const run = ended.sort((a, b) => a.endedAt - b.endedAt).slice(-profile.pauseAfter.failures);
    if (run.length < profile.pauseAfter.failures || byHand.has(request.deliveryId)) continue;
    const hasSucceeded = earlier.some(
      ({ succeeded, endedAt }) => succeeded && endedAt >= run[0].endedAt && endedAt <= request.at,
    );
    const hasChanged = changes.some((time) => time > run[0].at - 20_000 && time <= request.at);
    if (!hasSucceeded && !hasChanged && earlier.some(({ endedAt }) => endedAt > request.at)) {
      yield `${describe(request)} joined another, though the endpoint is paused`;
    }
  }
}

/** Longer than a handover on a cluster, with a probe's or a collapse window's wait on top. */
const LONGEST_IDLE_MS = 8000;

/** An endpoint is not left idle while something is due for it. */
function* checkIdling(world: World, stories: Story[], requests: Received[]): Iterable<string> {
  for (const story of stories) {
    const { requests: own, endpoint, event, at, retriesByHand } = story;
    const { delays, jitter } = endpoint.profile.retry;
    if (endpoint.ordered || retriesByHand.length > 0) continue;
    for (const [index, request] of own.entries()) {
      const delay = (delays[index - 1] ?? delays.at(-1)) * (1 + jitter);
      const failedAt = own[index - 1]?.endedAt;
      // Delivery may have to ask twice which of them a selection takes.
      const dueAt =
        index === 0 ? at : Math.min(failedAt + delay, madeDueAt(world, story, failedAt) + 15_000);
      if (request.at - dueAt < LONGEST_IDLE_MS) continue;
      const busyUntil = requests
        .filter((each) => each.at <= request.at && each !== request)
        .reduce(
          (last, each) => Math.max(last, each.endedAt + (each.reply.retryAfter ?? 0) * 1000),
          0,
        );
      const since = Math.max(
        dueAt,
        busyUntil,
        ...versionsOf(world, endpoint.uid)
          .map((version) => version.endpoint?.resumedAt ?? 0)
          .filter((time) => time <= request.at),
        settingsBackAt(world, event.head.workspace, request.at),
      );
      if (request.at - since >= LONGEST_IDLE_MS)
        yield `${describe(request)} was due at ${when(since)}`;
    }
  }
}
