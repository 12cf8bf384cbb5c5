import type { EndpointSnapshot } from '@hookjet/directory';
import { hasExpired, lastHastenedAt } from '@hookjet/policy';
import type { PendingDelivery } from '@hookjet/records';
import { type Admission, SLOW_MS } from './admission';
import { hasUnreadFirstAttempt, type QueueState } from './queue-state';

/** A delivery from a pack waits in memory for no longer than this, and no more than these wait. */
export const PATIENCE_MS = 1000;
const WAITING_DELIVERIES = 2000;
export const WAITING_BYTES = 8 * 1024 * 1024;
/** What one endpoint's open attempts may take, so that a few that hang cannot fill the process. */
const OPEN_BYTES = 8 * 1024 * 1024;
/** A paused endpoint's new event is a probe, unless the last probe was this recent. */
const EAGER_PROBE_MS = 1000;
/** How long after a suspension the backlog that it built up may still be over the cap. */
const CAP_WAIVED_MS = 24 * 3_600_000;
/** A manual retry that goes first keeps its pack open, which a slower limit could make hours. */
const SLOWEST_PACE_FOR_FIRST = 0.1;

/** What the receiver's answers have shown. */
export interface HealthState {
  /** After a long run of failures: only probes go. */
  readonly paused: boolean;
  /** Sending has stopped here, whether or not Postgres knows yet. */
  readonly disabled: boolean;
  /** When the wait that it asked for by `Retry-After` ends, or 0. It may be in the past. */
  readonly backOffUntil: number;
}

/** All that the decisions about one endpoint depend on. The three states vary independently. */
export interface EndpointState {
  readonly endpoint: EndpointSnapshot;
  readonly admission: Admission;
  readonly queue: QueueState;
  readonly health: HealthState;
  /** Its queue is out of order for now. */
  readonly isBeingRewritten: boolean;
  /** Its workspace has used much of its share of memory or sockets. */
  readonly shareIsTight: boolean;
  /** It has no memory left for deliveries from packs. */
  readonly shareIsFull: boolean;
}

/** The deliveries that wait in memory for their turn. */
export interface Waiting {
  readonly length: number;
  readonly bytes: number;
}

export function rateLimitOf(endpoint: EndpointSnapshot): number | null {
  return endpoint.rateLimit ?? endpoint.profile.rateLimit;
}

/** The most that it can be sent in a second. */
export function paceOf(endpoint: EndpointSnapshot): number {
  return Math.min(rateLimitOf(endpoint) ?? Infinity, endpoint.workspaceRateLimit ?? Infinity);
}

/** A suspension loses nothing, so the cap on one endpoint's backlog gives up nothing for it. */
export function isCapWaived({ suspended, resumedAt }: EndpointSnapshot, now: number): boolean {
  return suspended || now - resumedAt < CAP_WAIVED_MS;
}

export function isOff({ endpoint, health }: EndpointState): boolean {
  return !endpoint.active || endpoint.blockedBy !== null || health.disabled;
}

/** Nothing is sent, and all that comes waits in the queue. */
export function standsStill({ endpoint, isBeingRewritten }: EndpointState): boolean {
  return endpoint.suspended || isBeingRewritten;
}

/** What is to become of a delivery, before any question of whose turn it is. */
export function triage(
  { progress, revision }: PendingDelivery,
  state: EndpointState,
  maxAge: number,
  now: number,
): 'cancel' | 'expire' | 'defer' | 'send' {
  const { endpoint } = state;
  // Turning an endpoint off cancels what waits, even if it is on again before we look.
  if (isOff(state) || revision < endpoint.enabledRevision) return 'cancel';
  const { dueAt, runStartedAt } = progress;
  const resumedAt = endpoint.suspended ? now : endpoint.resumedAt;
  if (hasExpired(progress, endpoint.profile.retry, now, resumedAt)) return 'expire';
  if (now - Math.max(dueAt ?? runStartedAt, resumedAt) > maxAge) return 'expire';
  // An ordered endpoint's retry waits in memory, ahead of the rest.
  return dueAt !== undefined && dueAt > now && !endpoint.ordered ? 'defer' : 'send';
}

/** Where a delivery that has just come from a pack waits: in the queue, or in memory. */
export function placeOfNew(
  { manual, progress }: PendingDelivery,
  state: EndpointState,
  waiting: Waiting & { readonly hasNew: boolean },
  now: number,
): 'queue' | 'first' | 'last' {
  const { endpoint, health } = state;
  if (endpoint.ordered || standsStill(state)) return 'queue';
  if (manual) return paceOf(endpoint) < SLOWEST_PACE_FOR_FIRST ? 'queue' : 'first';
  if (state.shareIsFull || health.backOffUntil > now) return 'queue';
  if (!health.paused) return wouldWait(state, waiting, now) ? 'queue' : 'last';
  const isEager = progress.dueAt === undefined && !waiting.hasNew;
  return isEager && mayProbe(state, true, now) ? 'first' : 'queue';
}

/** The delivery whose turn it is. */
export interface Turn extends Pick<PendingDelivery, 'progress' | 'manual'> {
  /** Its place in the endpoint's queue; absent if it came in a pack. */
  readonly sequence?: number;
}

/**
 * When the attempt may start, the `Gate` aside. Infinite if something other than time must
 * come first, such as an answer. `isHastened`: a person has asked for this retry of an ordered head.
 */
export function earliestStart(
  { progress, manual, sequence }: Turn,
  isHastened: boolean,
  state: EndpointState,
  now: number,
): number {
  const { endpoint, admission, queue, health } = state;
  if (standsStill(state) || !hasSlot(state)) return Infinity;
  if (endpoint.ordered && (sequence ?? 0) > queue.firstUnreadable) return Infinity;
  if (manual || isHastened) return admission.faultyUntil;

  const { backOffUntil } = health;
  const { faultyUntil } = admission;
  const unansweredUntil = isOwedATry(state, now) ? 0 : admission.unansweredUntil;
  const notBefore = Math.max(progress.dueAt ?? 0, backOffUntil, unansweredUntil, faultyUntil);
  if (notBefore > now) return notBefore;
  // One goes alone after a back-off, so that a receiver that is still not ready costs one attempt.
  const isTrialOpen =
    admission.open > 0 && admission.lastStartedAt >= Math.max(backOffUntil, now - SLOW_MS);
  if (backOffUntil > 0 && isTrialOpen) return Infinity;
  return health.paused && !mayProbe(state, sequence === undefined, now) ? Infinity : now;
}

function hasSlot({ endpoint, admission, shareIsTight }: EndpointState): boolean {
  if (admission.open === 0) return true;
  if (endpoint.ordered || (admission.slow && shareIsTight)) return false;
  return admission.open < endpoint.profile.concurrency && admission.openBytes < OPEN_BYTES;
}

/** Someone has asked for its waiting retries, and it has not been tried since. */
function isOwedATry({ endpoint, admission }: EndpointState, now: number): boolean {
  const at = lastHastenedAt(endpoint);
  return admission.lastStartedAt < at && at <= now;
}

/** While the endpoint is paused, one attempt goes at a time, and not often. */
function mayProbe(state: EndpointState, isNew: boolean, now: number): boolean {
  const { endpoint, admission } = state;
  const interval = endpoint.profile.pauseAfter?.probeInterval ?? 0;
  const wait = isNew ? Math.min(interval, EAGER_PROBE_MS) : interval;
  return admission.open === 0 && (now - admission.lastAnsweredAt >= wait || isOwedATry(state, now));
}

/** Whether a new delivery would overtake a queued one, or not go within about a second. */
function wouldWait(state: EndpointState, waiting: Waiting, now: number): boolean {
  const { endpoint, admission, queue } = state;
  if (hasUnreadFirstAttempt(queue) || admission.unansweredUntil > now + PATIENCE_MS) return true;
  if (admission.slow && !hasSlot(state)) return true;
  const allowed = Math.min(WAITING_DELIVERIES, paceOf(endpoint) / 2);
  return waiting.length >= allowed || waiting.bytes >= WAITING_BYTES;
}
