import type { Share, Waiter } from '@hookjet/shares';
import type { Broker } from './broker';
import { DeferredMessages } from './deferred-messages';
import type { Lease } from './lease';
import type { WorkListener, WorkReader } from './partition-streams';
import {
  answerBytes,
  deleteMessageInTurn,
  type FoundMessage,
  type MessageQuery,
  readMessage,
  readMessageInTurn,
} from './single-messages';
import type { OwnSource } from './work-reader';

/** For a write that it was not told of, such as a former owner's late one. */
const LOOK_EVERY_MS = 30_000;
const PAUSE_AFTER_FAILURE_MS = 500;
/** However small the messages are, this keeps most readers waiting where room is looked at again. */
const LEAST_RESERVED_BYTES = 256 * 1024;

/** What the writer knows of a message that has been stored. */
export interface Written {
  readonly sequence: number;
  readonly bytes: number;
  /** With this it need not be read back. The write began at `since`, by `performance.now`. */
  readonly copy?: { readonly data: Buffer; readonly since: number };
}

/**
 * Reads a subject with no consumer: it asks for one message at a time, and deletes what is acked.
 * That is slower, but costs the broker nothing while the subject only waits.
 */
export class DirectReader implements WorkReader, Waiter {
  private readonly unacked = new Set<number>();
  private readonly deferred = new DeferredMessages();
  private readonly deletions = new Set<Promise<void>>();
  private readonly unsubscribe: () => void;
  /** The last message that the scan has reached. */
  private after = 0;
  private readonly madeAt = performance.now();
  private handedOnThrough = 0;
  /** Reasons to look beyond it, how many the last empty answer covered, and the last known message. */
  private hints = { given: 1, covered: 0, through: 0 };
  /** Of the messages seen or announced. It says nothing of others until the scan has ended once. */
  private largestBytes = 0;
  private reading?: Promise<void>;
  private timer?: NodeJS.Timeout;
  private reconnects = 0;
  private state: 'reading' | 'stopped' | 'closed' = 'reading';
  readonly hasConsumer = false;
  isHeldBack = true;

  constructor(
    private readonly broker: Broker,
    private readonly source: OwnSource,
    private readonly lease: Lease,
    private readonly listener: WorkListener,
  ) {
    this.unsubscribe = broker.onConnected(() => {
      this.reconnects++;
      this.reopen();
    });
    queueMicrotask(() => this.resume());
  }

  get isOpen(): boolean {
    return this.state === 'reading';
  }

  get hasUnread(): boolean {
    return this.hints.covered < this.hints.given || this.after < this.hints.through;
  }

  get unackedCount(): number {
    return this.unacked.size;
  }

  get deferredCount(): number {
    return this.deferred.count;
  }

  get earliestDeferred(): number {
    return this.deferred.earliest;
  }

  hint(written?: Written): void {
    if (written?.copy && this.isReadyFor(written.sequence, written.copy.since)) {
      return this.handOn({ sequence: written.sequence, time: Date.now(), data: written.copy.data });
    }
    if (written) this.hints.through = Math.max(this.hints.through, written.sequence);
    else this.hints.given++;
    this.largestBytes = Math.max(this.largestBytes, written?.bytes ?? Infinity);
    this.resume();
  }

  advance(): void {
    this.resume();
  }

  resume(): void {
    if (!this.isOpen || this.reading || !this.broker.connected) return;
    const query = this.nextQuery();
    this.isHeldBack = query !== undefined;
    if (!query) return this.sleep();
    const share = this.broker.budgets.reads.of(this.source.workspace);
    if (this.listener.room() > 0 && share.mayTake(this)) this.reading = this.read(query, share);
  }

  reopen(): void {
    this.after = 0;
    this.hints = { given: 1, covered: 0, through: 0 };
    this.deferred.clear();
    this.resume();
  }

  stopReading(): Promise<void> {
    if (this.isOpen) this.state = 'stopped';
    this.unsubscribe();
    clearTimeout(this.timer);
    return Promise.resolve();
  }

  async close(): Promise<void> {
    await this.stopReading();
    while (this.deletions.size > 0) await Promise.all(this.deletions);
    this.state = 'closed';
  }

  /** Whether a new message is the next that it would read, and it would do so now. */
  private isReadyFor(sequence: number, writtenSince: number): boolean {
    if (!this.isOpen || this.reading || this.hasUnread || this.deferred.count > 0) return false;
    // It may have been read, by this reader or the last, before its write was confirmed.
    if (sequence <= this.handedOnThrough || writtenSince < this.madeAt) return false;
    return this.listener.room() > 0;
  }

  private nextQuery(): MessageQuery | undefined {
    const now = Date.now();
    const due = this.deferred.due(now);
    if (due !== undefined) return { seq: due };
    if (!this.hasUnread && this.deferred.forgetRestIfDue(now)) {
      this.after = 0;
      this.hints.given++;
    }
    return this.hasUnread ? { seq: this.after + 1, next_by_subj: this.source.subject } : undefined;
  }

  private sleep(): void {
    if (this.timer) return;
    const ms = Math.min(LOOK_EVERY_MS, this.deferred.earliest - Date.now());
    this.timer = setTimeout(() => {
      this.timer = undefined;
      if (ms === LOOK_EVERY_MS) this.hints.given++;
      this.resume();
    }, ms);
  }

  private async read(query: MessageQuery, share: Share): Promise<void> {
    const { broker, source, hints } = this;
    const { given, covered, through } = hints;
    const ofUnseen = covered ? 0 : (this.listener.largestBytes ?? Infinity);
    const largest = Math.min(Math.max(this.largestBytes, ofUnseen), broker.largestMessageBytes);
    const reserved = Math.max(LEAST_RESERVED_BYTES, answerBytes(largest));
    share.take(reserved);
    try {
      const found = await readMessage(broker, source.workspace, source.stream, query).finally(() =>
        share.giveBack(reserved),
      );
      // An answer from before it was reopened would move the scan past what must be read again.
      if (hints === this.hints && this.isOpen) {
        if (!query.next_by_subj) this.deferred.remove(query.seq);
        else if (found) this.after = found.sequence;
        else
          Object.assign(hints, {
            covered: given,
            through: hints.through > through ? hints.through : 0,
          });
        if (found?.subject === this.source.subject) this.handOn(found);
      }
    } catch (error) {
      broker.noteFailure(error);
      await new Promise((resolve) => setTimeout(resolve, PAUSE_AFTER_FAILURE_MS));
    }
    this.reading = undefined;
    this.resume();
  }

  private handOn({ sequence, time, data }: Omit<FoundMessage, 'subject'>): void {
    this.handedOnThrough = Math.max(this.handedOnThrough, sequence);
    this.largestBytes = Math.max(this.largestBytes, data.length);
    if (this.unacked.has(sequence) || this.deferred.has(sequence)) return;
    this.unacked.add(sequence);
    const message = {
      stream: this.source.stream,
      sequence,
      time,
      bytes: data.length,
      ack: this.ack.bind(this, sequence, this.reconnects),
      defer: this.defer.bind(this, sequence),
    };
    this.listener.receive(message, data);
  }

  private defer(sequence: number, until: number): void {
    this.unacked.delete(sequence);
    this.deferred.add(sequence, until);
    clearTimeout(this.timer);
    this.timer = undefined;
    queueMicrotask(() => this.resume());
  }

  private ack(sequence: number, reconnects: number): void {
    if (this.state === 'closed') return;
    const deletion: Promise<void> = this.broker
      .persist(() => this.delete(sequence, reconnects), this.lease.signal)
      // A read that is under way may have found it still there.
      .then(() => this.reading)
      .then(
        () => {
          this.unacked.delete(sequence);
          this.resume();
        },
        // It fails only with the lease.
        () => undefined,
      )
      .finally(() => this.deletions.delete(deletion));
    this.deletions.add(deletion);
  }

  private async delete(seq: number, reconnects: number): Promise<void> {
    const { stream, subject, workspace } = this.source;
    // A stream that was lost and made again has other messages at the same sequences.
    const isOurs =
      reconnects === this.reconnects ||
      (await readMessageInTurn(this.broker, workspace, stream, { seq }))?.subject === subject;
    if (isOurs) await deleteMessageInTurn(this.broker, workspace, stream, seq);
  }
}
