import type { QueueAddress, QueuedMessage, QueueSize } from '@hookjet/broker';
import type { DeliveryLimits } from '../ports';
import {
  afterClosing,
  afterWrite,
  beforeRereading,
  beforeWrite,
  EMPTY_QUEUE,
  hasStoredFirstAttempt,
  hasUnreadFirstAttempt,
  needsConsumer,
  outlastsConsumer,
  type QueueState,
  reviewConsumer,
} from '../rules/queue-state';
import { BacklogSize } from './backlog-size';
import { QueueContents } from './queue-contents';
import {
  QueueReading,
  type ReadingDependencies,
  type ReadingListener,
  type Taker,
} from './queue-reading';
import { QueueWriting, type WritingDependencies, type WritingListener } from './queue-writing';

export interface QueueListener extends Taker {
  /** How many of the queue's retries it keeps in memory until they are due. */
  readonly heldRetries: number;
  /** Nothing in the queue could be sent before this. */
  wantsNothingUntil(): number;
  /** Whether enough deliveries wait in memory already. */
  hasEnough(): boolean;
  hasMemoryToGather(): boolean;
  isCapWaived(): boolean;
  /** Every retry is to be looked at again. */
  rewound(): void;
}

export interface QueueDependencies extends ReadingDependencies, WritingDependencies {
  readonly limits: DeliveryLimits;
}

/** Reading so many one by one costs the broker less than making a consumer. */
const FEW_RETRIES = 16;

/** What is known of an endpoint's queue, and so when it has a reader: only while that has something to do. */
export class EndpointQueue implements WritingListener, ReadingListener {
  readonly writer: QueueWriting;
  readonly contents: QueueContents;
  private known: { -readonly [Field in keyof QueueState]: QueueState[Field] } = { ...EMPTY_QUEUE };
  private readonly size: BacklogSize;
  private reading?: QueueReading;
  private closing?: Promise<void>;
  private stopped = false;

  constructor(
    private readonly address: QueueAddress,
    private readonly listener: QueueListener,
    private readonly uses: QueueDependencies,
  ) {
    this.size = new BacklogSize(address, uses.queues, uses.limits.backlogMaxBytes);
    this.writer = new QueueWriting(address, this.size, this, uses);
    this.contents = new QueueContents(address, uses);
  }

  get state(): QueueState {
    const { known } = this;
    if (known.hasUnknown && this.reading?.hasUnread === false) known.hasUnknown = false;
    known.isGathering = this.writer.gatheredBytes > 0;
    return known;
  }

  get isEmpty(): boolean {
    const { writing, dueAt } = this.known;
    return (
      !this.isBeingRead && writing === 0 && dueAt === Infinity && this.writer.gatheredBytes === 0
    );
  }

  get isBeingRead(): boolean {
    return this.reading !== undefined || this.closing !== undefined;
  }

  get hasConsumer(): boolean {
    return this.reading?.reader.hasConsumer === true;
  }

  /** Deliveries that have been read, and are not yet known to be acked or deferred. */
  get unacked(): number {
    return this.reading?.unacked ?? 0;
  }

  get waitingRetries(): number {
    if (this.reading) return this.reading.reader.deferredCount + this.listener.heldRetries;
    return hasStoredFirstAttempt(this.known) || this.known.writingFirst > 0 ? 0 : this.length;
  }

  /** Deliveries that are queued and due. */
  get backlog(): number {
    return Math.max(0, this.length - this.waitingRetries);
  }

  get usualSize(): number {
    return this.length / Math.max(1, this.known.messages);
  }

  get largestBytes(): number {
    return this.known.hasUnknown ? Infinity : this.size.largest;
  }

  get hasOnlyAFewRetries(): boolean {
    return this.known.messages <= FEW_RETRIES && !hasUnreadFirstAttempt(this.state);
  }

  /** `inheritedBytes` is the usual size of a message that an earlier owner left. */
  storedBytes(inheritedBytes: number): number {
    return this.size.estimate(inheritedBytes);
  }

  /** Removes a message that no reader has been given, with so many unfinished deliveries. */
  async takeOut({ sequence, data }: QueuedMessage, deliveries: number): Promise<void> {
    await this.writer.remove(sequence);
    this.uses.ledger.find(this.address.endpoint)?.noteGone({ sequence, deliveries });
    this.noteGone(sequence, data.length);
  }

  /** The stream's own count. More than we knew of means that it must be read. */
  learn(size: QueueSize): void {
    const { known } = this;
    const { messages, lastSequence } = size;
    if (this.isEmpty) this.size.inherit(size);
    if (!this.reading && (messages > known.messages || known.dueAt === Infinity)) {
      known.hasUnknown = true;
      known.dueAt = 0;
    }
    known.messages = messages;
    this.uses.ledger
      .find(this.address.endpoint)
      ?.recountIfInDoubt(lastSequence, (sequence) => this.contents.countAfter(sequence))
      // It fails only with the lease.
      .catch(() => undefined);
  }

  /** Reads everything again, waiting retries included. */
  rewind(): void {
    if (this.stopped) return;
    this.listener.rewound();
    if (this.reading) this.reading.reader.reopen();
    else if (this.known.dueAt < Infinity) this.known.dueAt = 0;
  }

  /** Likewise, and also for a retry that is still being written with a time that is far off. */
  readRetriesAgain(): void {
    if (!this.reading && this.known.writing > 0) this.known.dueAt = 0;
    this.rewind();
  }

  deferUnopened(): void {
    this.reading?.deferUnopened();
  }

  resume(): void {
    this.reading?.resume();
    this.writer.review();
  }

  openIfDue(now: number): void {
    if (this.isBeingRead || this.stopped || this.isEmpty) return;
    if (!needsConsumer(this.known, this.listener.wantsNothingUntil(), now)) return;
    this.known.dueAt = Infinity;
    this.known.activeAt = now;
    this.reading = new QueueReading(this.address, this.listener, this, this.uses);
  }

  review(now: number): void {
    this.writer.review();
    const reader = this.reading?.reader;
    const verdict = reader && reviewConsumer(this.state, reader, now);
    if (!reader || verdict === 'busy') return;
    this.known.activeAt = now;
    if (verdict === 'replace') {
      this.known = beforeRereading(this.known, hasUnreadFirstAttempt(this.state));
      reader.reopen();
    } else if (verdict === 'close') {
      this.known = afterClosing(this.known, reader);
      if (this.known.messages === 0) this.size.clear();
      this.uses.ledger.noteDrained(this.address.endpoint, this.known.messages);
      void this.close();
    }
  }

  /**
   * Gives up the consumer if the wait is long, and says whether it did. What has been read and
   * not finished will be read again, in order, so the listener must let go of it.
   */
  closeForWait(now: number): boolean {
    if (!this.reading?.reader.isOpen) return false;
    if (!outlastsConsumer(this.listener.wantsNothingUntil(), now)) return false;
    this.known = { ...beforeRereading(this.known, true), dueAt: 0 };
    void this.close();
    return true;
  }

  stopReading(): void {
    this.stopped = true;
    this.writer.review();
    void this.reading?.stop();
  }

  async close(): Promise<void> {
    if (this.reading) this.closing = this.reading.close().finally(() => (this.closing = undefined));
    this.reading = undefined;
    await this.closing;
  }

  isCapWaived(): boolean {
    return this.listener.isCapWaived();
  }

  /** Only while others are ahead of them. */
  mayLinger(): boolean {
    const { listener } = this;
    if (this.stopped || !listener.hasMemoryToGather()) return false;
    return hasStoredFirstAttempt(this.state) || listener.hasEnough();
  }

  noteWriting(dueAt: number): void {
    this.known = beforeWrite(this.known, dueAt === 0);
  }

  noteWritten(dueAt: number, sequence: number): void {
    const now = this.uses.clock.now();
    this.known = afterWrite(this.known, dueAt === 0, sequence, now);
    if (!this.reading) this.known.dueAt = Math.min(this.known.dueAt, dueAt);
    this.openIfDue(now);
  }

  noteRead(sequence: number): void {
    this.known.lastRead = Math.max(this.known.lastRead, sequence);
    this.known.activeAt = this.uses.clock.now();
    this.writer.review();
  }

  noteUnreadable(sequence: number): void {
    this.known.firstUnreadable = Math.min(this.known.firstUnreadable, sequence);
  }

  noteGone(sequence: number, bytes: number): void {
    this.known.messages = Math.max(0, this.known.messages - 1);
    this.known.activeAt = this.uses.clock.now();
    this.size.remove(sequence, bytes);
  }

  /** In deliveries. */
  private get length(): number {
    return this.known.messages + (this.uses.ledger.find(this.address.endpoint)?.surplus ?? 0);
  }
}
