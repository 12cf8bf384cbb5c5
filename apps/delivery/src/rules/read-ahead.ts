import type { Admission } from './admission';
import { type EndpointState, isOff, paceOf, type Waiting, WAITING_BYTES } from './decisions';

const READ_AHEAD = { least: 16, most: 256 };
/** Of those that have been read already, however fast the endpoint, and however tight its share. */
const HELD = { most: 1000, least: 4 };
/**
 * A long queue can be sent faster than the broker takes the facts and acks. Each delivery that it
 * has yet to take costs memory, and is a repeat after a crash.
 */
const MOST_UNACKED = 2000;
/** Half of what stops a workspace's packs from being opened. */
const GATHERED_BYTES = 8 * 1024 * 1024;

/** How many more to read from the queue: about what can be sent before the next read returns. */
export function readAhead(
  state: EndpointState | undefined,
  waiting: Waiting,
  shareIsTight: boolean,
): number {
  if (shareIsTight || waiting.bytes > WAITING_BYTES / 4) return Number(waiting.length === 0);
  const wanted = sentPerRead(state);
  return waiting.length < wanted / 2 ? wanted : 0;
}

/** Whether to take one more delivery of a shared message. Only an endpoint that is fast takes them all. */
export function mayHoldMore(
  state: EndpointState | undefined,
  waiting: Waiting,
  shareIsTight: boolean,
): boolean {
  const wanted = sentPerRead(state);
  const isFast = wanted === READ_AHEAD.most;
  if (!shareIsTight) return waiting.length < (isFast ? HELD.most : 1.5 * wanted);
  return waiting.length < (isFast && state?.admission.lastAnsweredAt ? wanted : HELD.least);
}

/** `unacked` is how many of its queue's deliveries have been read and are not known to be acked. */
export function isAheadOfAcks(unacked: number, { open }: Admission): boolean {
  return unacked - open >= MOST_UNACKED;
}

/** Whether a workspace has memory to spare for deliveries that wait to share a message. */
export function mayGather(
  share: { readonly isTight: boolean; readonly unqueuedBytes: number },
  modestBytes: number,
): boolean {
  return !share.isTight && share.unqueuedBytes < Math.min(GATHERED_BYTES, modestBytes / 2);
}

function sentPerRead(state: EndpointState | undefined): number {
  if (!state || isOff(state)) return READ_AHEAD.most;
  const { endpoint, admission, health } = state;
  if (admission.slow || health.paused || health.backOffUntil > 0) return READ_AHEAD.least;
  return Math.min(READ_AHEAD.most, READ_AHEAD.least + Math.floor(paceOf(endpoint)));
}
