import type { Bans } from '@hookjet/policy';
import type { UnackedDelivery } from '../intake/unacked-delivery';
import type { Recorder } from '../recording/recorder';
import type { BanCheck } from './ban-check';
import type { EndpointQueue } from './endpoint-queue';
import type { WaitingList } from './waiting-list';

/** Scrubbing asks again well within this time, for as long as the queue has an old message. */
const HOLDS_MS = 60_000;
/** A queue that has given no old message for this long is read again from its start. */
const STALLED_MS = 10_000;

/**
 * Writes an unordered queue's old messages again when scrubbing asks, so that NATS drops their
 * files, which also hold erased ones. The endpoint goes on sending meanwhile.
 */
export class QueueRenewal {
  private before = 0;
  private askedAt = -Infinity;
  private activeAt = -Infinity;

  constructor(
    private readonly queue: EndpointQueue,
    private readonly ready: WaitingList,
    private readonly recorder: Recorder,
    private readonly banCheck: BanCheck,
  ) {}

  ask(before: number, now: number): void {
    this.before = this.isOn(now) ? Math.max(this.before, before) : before;
    this.askedAt = now;
    if (now - this.activeAt < STALLED_MS) return;
    this.activeAt = now;
    // Newer ones must not take up the room that the old are read into.
    const isNewer = (each: UnackedDelivery): boolean => each.isQueued && !this.covers(each, now);
    for (const pending of this.ready.extract(isNewer)) this.recorder.defer(pending, now);
    this.queue.deferUnopened();
    this.queue.rewind();
  }

  isOn(now: number): boolean {
    return now - this.askedAt < HOLDS_MS;
  }

  covers({ source }: UnackedDelivery, now: number): boolean {
    return (source.sequence ?? Infinity) < this.before && this.isOn(now);
  }

  /** Those that wait in memory, but not one that may be erased, which would then be in a new file. */
  moveOld(bans: Bans | null, now: number): void {
    const { queue, ready, recorder, banCheck } = this;
    if (!this.isOn(now)) return;
    const mayMove = (pending: UnackedDelivery): boolean =>
      this.covers(pending, now) && (!bans || banCheck.isBanned(pending, bans) === false);
    for (const pending of ready.extract(mayMove)) {
      recorder.ackAfter(pending, queue.writer.add(pending, 'needs_no_room'));
      this.activeAt = now;
    }
    if (bans && ready.find((each) => this.covers(each, now))) banCheck.ask(ready, bans, now);
  }
}
