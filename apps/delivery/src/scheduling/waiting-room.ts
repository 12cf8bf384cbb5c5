import type { Clock } from '@hookjet/clock';
import type { Waiter } from '@hookjet/shares';
import type { UnackedDelivery } from '../intake/unacked-delivery';
import type { Recorder } from '../recording/recorder';
import { type EndpointState, placeOfNew } from '../rules/decisions';
import type { WorkspaceShare } from '../sharing/workspace-share';
import { NearRetries } from './near-retries';
import { WaitingList } from './waiting-list';

type Test = (pending: UnackedDelivery) => boolean;

export const isNew: Test = (pending) => !pending.isQueued;
export const isQueued: Test = (pending) => pending.isQueued;
export const canWait: Test = (pending) => isNew(pending) && !pending.manual;
const isNewManual: Test = (pending) => isNew(pending) && !!pending.manual;

interface Parts extends Waiter {
  readonly recorder: Recorder;
  readonly share: WorkspaceShare;
}

/** A lane's deliveries that wait in memory, and the ways in which they leave it unsent. */
export class WaitingRoom {
  /** Not looked at yet, as when the endpoint's settings are being loaded. */
  readonly arrivals = new WaitingList();
  /** Waiting for their turn. */
  readonly ready = new WaitingList();
  private near?: NearRetries;

  constructor(
    private readonly lane: Parts,
    private readonly clock: Clock,
  ) {}

  /** Of the two lists. */
  get length(): number {
    return this.arrivals.length + this.ready.length;
  }

  get bytes(): number {
    return this.arrivals.bytes + this.ready.bytes;
  }

  get heldRetries(): number {
    return this.near?.held.length ?? 0;
  }

  /** The part of those that came in packs. */
  get packedRetries(): number {
    return this.near ? [...this.near.held].filter(isNew).length : 0;
  }

  place(pending: UnackedDelivery, state: EndpointState, now: number): void {
    const place = pending.isQueued ? 'last' : placeOfNew(pending, state, this.ready, now);
    if (place === 'last') this.ready.push(pending);
    else if (place === 'first') this.ready.putFirst(pending, isNewManual);
    else this.enqueue(pending, state.endpoint.ordered);
  }

  /** For a retry that is not due. */
  keepUntilDue(retry: UnackedDelivery, now: number): void {
    const { lane } = this;
    this.near ??= new NearRetries(lane, this.arrivals, lane.share.memory, this.clock);
    if (!this.near.takes(retry, now)) this.postpone(retry, retry.progress.dueAt ?? now);
  }

  /** Those that are due by then arrive again. */
  releaseRetries(by = Infinity): void {
    this.near?.release(by);
  }

  deferRetries(): void {
    for (const retry of this.near?.giveUp(isQueued) ?? [])
      this.postpone(retry, retry.progress.dueAt ?? 0);
  }

  /** Stores again, for whoever sends next, those that came in packs. This lets their packs be acked. */
  passOnRetries(): void {
    const { recorder } = this.lane;
    for (const retry of this.near?.giveUp(isNew) ?? [])
      recorder.ackAfter(retry, recorder.storeRetry(retry));
  }

  postpone(pending: UnackedDelivery, until: number): void {
    if (pending.isQueued) this.lane.recorder.defer(pending, until);
    else this.enqueue(pending, false);
  }

  enqueue(pending: UnackedDelivery, inOrder: boolean): void {
    const { recorder, share } = this.lane;
    recorder.ackAfter(pending, recorder.queued(pending, inOrder));
    // It may wait for others to share its message. It counts until the end of its workspace's turn.
    if (pending.cohort) this.clock.soon(() => share.leaveWindow(pending));
  }

  /** This lets their packs be acked. */
  moveToQueue(which: Test, inOrder: boolean): void {
    for (const pending of this.extract(which)) this.enqueue(pending, inOrder);
  }

  abandon(which: Test): void {
    this.releaseRetries();
    for (const pending of this.extract(which)) this.lane.recorder.abandon(pending);
  }

  private extract(which: Test): UnackedDelivery[] {
    return [...this.ready.extract(which), ...this.arrivals.extract(which)];
  }
}
