import type { Clock } from '@hookjet/clock';
import type { UnackedDelivery } from '../intake/unacked-delivery';
import type { Recorder, Stored } from '../recording/recorder';
import type { RetryRuns } from '../recording/retry-runs';
import { type EndpointState, standsStill } from '../rules/decisions';
import type { Attempts } from '../sending/attempts';
import type { RecentSuccesses } from '../sending/recent-successes';
import type { EndpointQueue } from './endpoint-queue';
import type { WaitingList } from './waiting-list';

interface Parts {
  readonly queue: EndpointQueue;
  readonly recorder: Recorder;
  readonly attempts: Attempts;
}

interface Dependencies {
  readonly runs: RetryRuns;
  readonly successes: RecentSuccesses;
  readonly clock: Clock;
}

const isOf =
  ({ delivery }: UnackedDelivery) =>
  (each: UnackedDelivery): boolean =>
    each.delivery.stamp === delivery.stamp;

/** Keeps one endpoint's manual retries from making a delivery arrive twice. */
export class ManualRetries {
  /** Each waits for the answer to an open attempt at its delivery, out of the way of the rest. */
  private readonly held: UnackedDelivery[] = [];

  constructor(
    private readonly lane: Parts,
    private readonly arrivals: WaitingList,
    private readonly ready: WaitingList,
    private readonly uses: Dependencies,
  ) {}

  /** Has the lane look at them again, ahead of any that were asked for later. */
  release(): void {
    if (this.held.length === 0) return;
    for (const manual of this.held.splice(0).reverse()) this.arrivals.putFirst(manual);
  }

  /** Takes over one that is not to be sent as it stands, and says whether it did. */
  takes(manual: UnackedDelivery, state: EndpointState): boolean {
    const { attempts, recorder } = this.lane;
    const keepsItsPlace = manual.isQueued && state.endpoint.ordered;
    if (manual.once && !keepsItsPlace && attempts.some(isOf(manual))) {
      this.held.push(manual);
      return true;
    }
    const stored = this.replacementOf(manual, state);
    if (stored) recorder.ackAfter(manual, stored);
    return stored !== undefined;
  }

  /** At an ordered endpoint, a delivery that is queued is made due where it is. */
  private replacementOf(manual: UnackedDelivery, state: EndpointState): Stored | undefined {
    const { arrivals, ready } = this;
    const { runs, successes } = this.uses;
    if (manual.once && successes.has(manual)) return Promise.resolve();
    if (manual.isQueued) return undefined;
    const isItsMessage = (each: UnackedDelivery): boolean => each.isQueued && isOf(manual)(each);
    if (runs.isInPlace(manual)) {
      const waits = ready.find(isItsMessage) ?? arrivals.find(isItsMessage);
      // The head of a queue that stands still is taken to be there.
      const hasHead = waits || this.lane.attempts.some(isItsMessage) || standsStill(state);
      return Promise.all([runs.hasten(manual), hasHead ? undefined : this.findHead(manual)]);
    }
    // A head has no run if it was restored, or failed before its endpoint was ordered.
    if (!state.endpoint.ordered) return undefined;
    if (ready.find(isItsMessage)) return runs.hasten(manual);
    const isHeadUnread = !this.lane.queue.isEmpty && ready.length + state.admission.open === 0;
    return isHeadUnread ? this.retryIfHead(manual, state.isBeingRewritten) : this.queueLast(manual);
  }

  /** It may be unread or deferred. Or a stalled owner left a run whose head is gone. */
  private async findHead(manual: UnackedDelivery): Promise<void> {
    const { queue, recorder } = this.lane;
    if (await queue.contents.headIfItIs(manual)) queue.rewind();
    else await recorder.queued(manual, true);
  }

  private async retryIfHead(manual: UnackedDelivery, isBeingRewritten: boolean): Promise<unknown> {
    const { queue, recorder } = this.lane;
    const { runs, clock } = this.uses;
    const head = await queue.contents.headIfItIs(manual);
    if (!head && !isBeingRewritten) return this.queueLast(manual);
    // One that is due may have just ended, and only wait for its ack.
    if ((head?.progress.dueAt ?? 0) <= clock.now()) return recorder.queued(manual, true);
    const hastened = runs.hasten(manual);
    queue.rewind();
    return hastened;
  }

  /** A retry that waits in the unread part of the queue must not go as well. */
  private queueLast(manual: UnackedDelivery): Stored {
    return Promise.all([this.lane.recorder.queued(manual, true), this.uses.runs.displace(manual)]);
  }
}
