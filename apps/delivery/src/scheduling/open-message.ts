import assert from 'node:assert';
import type { WorkMessage } from '@hookjet/broker';
import type { PendingDelivery, Stamp } from '@hookjet/records';
import type { Source } from '../intake/unacked-delivery';
import type { LedgerEntry } from '../recording/ledger-entry';

/** What a reading of a queue keeps count of. */
export interface Tally {
  /** Deliveries that the lane has, and messages that are neither acked nor handed back. */
  inHand: number;
  openMessages: number;
  /** The last of its deliveries is finished. */
  noteGone(message: OpenMessage): void;
}

/**
 * A message of a queue that has been read. It is acked when each of its deliveries has its next
 * record. Until then the ledger says which have, so that whoever reads it again leaves those out.
 */
export class OpenMessage {
  readonly size: number;
  /** The places of the deliveries that the lane has not been given yet. */
  private unopened: number[];
  private unfinished: number;
  private inHand = 0;
  private deferredUntil = Infinity;

  /** Only a shared message has an `entry`. */
  constructor(
    readonly message: WorkMessage,
    readonly stamp: Stamp,
    deliveries: readonly PendingDelivery[],
    private readonly tally: Tally,
    private readonly entry?: LedgerEntry,
  ) {
    const finished = entry?.finishedIn(message.sequence, stamp);
    this.size = deliveries.length;
    this.unopened = deliveries.map((_, index) => index).filter((at) => !finished?.includes(at));
    this.unfinished = this.unopened.length;
    tally.openMessages++;
  }

  get hasUnopened(): boolean {
    return this.unopened.length > 0;
  }

  /** The source of its next delivery. */
  next(): QueuedSource {
    const index = this.unopened.shift();
    assert(index !== undefined, 'a message has no delivery left to open');
    this.inHand++;
    this.tally.inHand++;
    return new QueuedSource(this, index);
  }

  /** True if that was the last, so that the message must go. */
  finish(index: number): boolean {
    const { sequence } = this.message;
    this.release();
    if (--this.unfinished > 0) {
      this.entry?.noteFinished(sequence, this.stamp, index);
      this.handBackIfIdle();
      return false;
    }
    this.noteGone();
    return true;
  }

  /** Two owners may have finished it between them, if one of them stalled. */
  ackIfFinished(): void {
    if (this.unfinished > 0) return;
    this.noteGone();
    this.message.ack();
  }

  /** The message is handed back once the lane has none of its others. */
  defer(until: number): void {
    this.release();
    this.deferredUntil = Math.min(this.deferredUntil, until);
    this.handBackIfIdle();
  }

  deferUnopened(until: number): void {
    this.unopened = [];
    this.deferredUntil = Math.min(this.deferredUntil, until);
    this.handBackIfIdle();
  }

  private noteGone(): void {
    this.entry?.noteGone({ sequence: this.message.sequence, deliveries: 1 });
    this.tally.openMessages--;
    this.tally.noteGone(this);
  }

  private release(): void {
    this.inHand--;
    this.tally.inHand--;
  }

  private handBackIfIdle(): void {
    if (this.inHand > 0 || this.hasUnopened || this.deferredUntil === Infinity) return;
    this.tally.openMessages--;
    this.message.defer(this.deferredUntil);
  }
}

/** One delivery's part in its message. */
export class QueuedSource implements Source {
  readonly isQueued = true;

  constructor(
    private readonly open: OpenMessage,
    readonly index: number,
  ) {}

  get sequence(): number {
    return this.open.message.sequence;
  }

  finish(): boolean {
    return this.open.finish(this.index);
  }

  ack(): void {
    if (this.finish()) this.open.message.ack();
  }

  defer(until: number): void {
    this.open.defer(until);
  }
}
