import type { Clock } from '@hookjet/clock';
import type { UnackedDelivery } from '../intake/unacked-delivery';
import type { Recorder, Stored } from '../recording/recorder';
import type { RetryRuns } from '../recording/retry-runs';
import { type EndpointState, standsStill } from '../rules/decisions';
import type { Attempts } from '../sending/attempts';
import type { EndpointQueue } from './endpoint-queue';
import type { WaitingList } from './waiting-list';

interface Parts {
  readonly queue: EndpointQueue;
  readonly recorder: Recorder;
  readonly attempts: Attempts;
  readonly arrivals: WaitingList;
  readonly ready: WaitingList;
}

interface Dependencies {
  readonly runs: RetryRuns;
  readonly clock: Clock;
}

/**
 * A manual retry of an ordered queue's head makes it due where it is, and does not go to the back.
 * Undefined if the retry is known to be of another delivery.
 */
export function retryHead(
  manual: UnackedDelivery,
  state: EndpointState,
  lane: Parts,
  uses: Dependencies,
): Stored | undefined {
  const { queue, attempts, arrivals, ready } = lane;
  const { runs } = uses;
  const isHead = (each: UnackedDelivery): boolean =>
    each.isQueued && each.delivery.stamp === manual.delivery.stamp;
  if (runs.isInPlace(manual)) {
    const isInMemory = attempts.some(isHead) || (ready.find(isHead) ?? arrivals.find(isHead));
    // The head of a queue that stands still is taken to be there.
    const hasHead = isInMemory || standsStill(state);
    return Promise.all([runs.hasten(manual), hasHead ? undefined : findHead(manual, lane)]);
  }
  // A head has no run if it was restored, or failed before its endpoint was ordered.
  if (!state.endpoint.ordered) return undefined;
  if (ready.find(isHead)) return runs.hasten(manual);
  const isHeadUnread = !queue.isEmpty && ready.length + state.admission.open === 0;
  return isHeadUnread ? retryIfHead(manual, lane, uses) : undefined;
}

/** It may be unread or deferred. Or a stalled owner left a run whose head is gone. */
async function findHead(manual: UnackedDelivery, { queue, recorder }: Parts): Promise<void> {
  if (await queue.headIfItIs(manual)) queue.rewind();
  else await recorder.queued(manual, true);
}

async function retryIfHead(
  manual: UnackedDelivery,
  { queue, recorder }: Parts,
  { runs, clock }: Dependencies,
): Promise<unknown> {
  const head = await queue.headIfItIs(manual);
  // One that is due may have just ended, and only wait for its ack.
  if ((head?.progress.dueAt ?? 0) <= clock.now()) return recorder.queued(manual, true);
  const hastened = runs.hasten(manual);
  queue.rewind();
  return hastened;
}
