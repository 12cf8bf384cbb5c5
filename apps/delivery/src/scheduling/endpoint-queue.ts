import type { QueueAddress, QueuedMessage, QueueSize } from '@hookjet/broker';
import { kindOf } from '@hookjet/errors';
import { encodeQueued, type PendingDelivery } from '@hookjet/records';
import type { DeliveryLimits } from '../ports';
import type { MessageCount } from '../recording/ledger-entry';
import type { QueueWriter, WriteKind } from '../recording/recorder';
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
import { Gatherer, type GathererDependencies, type QueueTraffic } from './gatherer';
import {
  decodeFor,
  QueueReading,
  type ReadingDependencies,
  type ReadingListener,
  type Taker,
} from './queue-reading';

export interface QueueListener extends Taker {
  /** How many retries it keeps in memory until they are due. */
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

export interface QueueDependencies extends ReadingDependencies, GathererDependencies {
  readonly traffic: QueueTraffic;
  readonly limits: DeliveryLimits;
}

/** What is left to do of a message that no reader has been given. */
export interface Unfinished {
  readonly deliveries: readonly PendingDelivery[];
  readonly rewrite?: number;
}

/** Reading so many one by one costs the broker less than making a consumer. */
const FEW_RETRIES = 16;
const NOTHING_WRITTEN = Promise.resolve(0);

/** An endpoint's own subject, and the consumer that exists only while it has something to do. */
export class EndpointQueue implements QueueWriter, ReadingListener {
  private known: { -readonly [Field in keyof QueueState]: QueueState[Field] } = { ...EMPTY_QUEUE };
  private readonly size: BacklogSize;
  /** Replacements must not wait behind additions, which may be waiting for room. */
  private additions?: Gatherer;
  private replacements?: Gatherer;
  private reading?: QueueReading;
  private closing?: Promise<void>;
  private lastInOrder = NOTHING_WRITTEN;
  private stopped = false;

  constructor(
    private readonly address: QueueAddress,
    private readonly listener: QueueListener,
    private readonly uses: QueueDependencies,
  ) {
    this.size = new BacklogSize(address, uses.queues, uses.limits.backlogMaxBytes);
  }

  get state(): QueueState {
    const { known } = this;
    if (known.hasUnknown && this.reading?.hasUnread === false) known.hasUnknown = false;
    known.isGathering = this.gatheredBytes > 0;
    return known;
  }

  get isEmpty(): boolean {
    const { writing, dueAt } = this.known;
    return !this.isBeingRead && writing === 0 && dueAt === Infinity && this.gatheredBytes === 0;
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

  get hasOnlyAFewRetries(): boolean {
    return this.known.messages <= FEW_RETRIES && !hasUnreadFirstAttempt(this.state);
  }

  hasRoomFor(bytes: number): boolean {
    return this.size.hasRoomFor(this.gatheredBytes + bytes) || this.listener.isCapWaived();
  }

  /** `inheritedBytes` is the usual size of a message that an earlier owner left. */
  storedBytes(inheritedBytes: number): number {
    return this.size.estimate(inheritedBytes);
  }

  /** First attempts share messages. A retry has its own, since it comes back at its own time. */
  add(pending: PendingDelivery, how: WriteKind): Promise<number> {
    if (pending.progress.dueAt) {
      if (how === 'in_order') this.additions?.flush();
      return this.write([pending], how);
    }
    if (how === 'needs_no_room') {
      this.replacements ??= new Gatherer(
        { write: (deliveries) => this.write(deliveries, how), mayLinger: () => false },
        this.uses,
      );
      return this.replacements.add(pending, false);
    }
    this.additions ??= new Gatherer(
      {
        write: (deliveries, inOrder) => this.write(deliveries, inOrder ? 'in_order' : 'plain'),
        mayLinger: () => this.mayLinger(),
      },
      this.uses,
    );
    this.uses.traffic.count();
    return this.additions.add(pending, how === 'in_order');
  }

  copy(deliveries: readonly PendingDelivery[], rewrite?: number): Promise<number> {
    return this.write(deliveries, 'needs_no_room', rewrite);
  }

  remove(sequence: number): Promise<void> {
    return this.uses.queues.remove(this.address, sequence);
  }

  /** The first delivery, as the broker has it now, if it is the same one. */
  async headIfItIs({ delivery }: PendingDelivery): Promise<PendingDelivery | undefined> {
    const first = await this.uses.queues.messageAfter(this.address, 0);
    const head = first && this.unfinishedIn(first)?.deliveries[0];
    return head?.delivery.stamp === delivery.stamp ? head : undefined;
  }

  /** Undefined for a damaged message, which is set aside when a reader comes to it. */
  unfinishedIn({ sequence, data }: QueuedMessage): Unfinished | undefined {
    try {
      const { deliveries, rewrite } = decodeFor(this.address, data);
      const entry = this.uses.ledger.find(this.address.endpoint);
      const finished = entry?.finishedIn(sequence, deliveries[0].delivery.stamp);
      return { deliveries: deliveries.filter((_, index) => !finished?.includes(index)), rewrite };
    } catch (error) {
      if (kindOf(error) !== 'bad_data') throw error;
      return undefined;
    }
  }

  /** Removes a message that no reader has been given, with so many unfinished deliveries. */
  async takeOut({ sequence, data }: QueuedMessage, deliveries: number): Promise<void> {
    await this.remove(sequence);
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
      ?.recountIfInDoubt(lastSequence, (sequence) => this.countAfter(sequence))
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
    this.additions?.review();
  }

  openIfDue(now: number): void {
    if (this.isBeingRead || this.stopped || this.isEmpty) return;
    if (!needsConsumer(this.known, this.listener.wantsNothingUntil(), now)) return;
    this.known.dueAt = Infinity;
    this.known.activeAt = now;
    this.reading = new QueueReading(this.address, this.listener, this, this.uses);
  }

  review(now: number): void {
    this.additions?.review();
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
    this.additions?.review();
    void this.reading?.stop();
  }

  async close(): Promise<void> {
    if (this.reading) this.closing = this.reading.close().finally(() => (this.closing = undefined));
    this.reading = undefined;
    await this.closing;
  }

  noteRead(sequence: number): void {
    this.known.lastRead = Math.max(this.known.lastRead, sequence);
    this.known.activeAt = this.uses.clock.now();
    this.additions?.review();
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

  private get gatheredBytes(): number {
    return (this.additions?.bytes ?? 0) + (this.replacements?.bytes ?? 0);
  }

  /** Only while others are ahead of them, so that none could be sent any sooner. */
  private mayLinger(): boolean {
    const { listener } = this;
    if (this.stopped || !this.uses.traffic.isBusy || !listener.hasMemoryToGather()) return false;
    return hasStoredFirstAttempt(this.state) || listener.hasEnough();
  }

  /** `in_order` is written only once the one before it is known to be stored. */
  private async write(
    deliveries: readonly PendingDelivery[],
    how: WriteKind,
    rewrite?: number,
  ): Promise<number> {
    const { queues, ledger, clock } = this.uses;
    const { address } = this;
    const dueAt = deliveries[0]?.progress.dueAt ?? 0;
    const isFirst = dueAt === 0;
    const parts = encodeQueued(deliveries, rewrite);
    const bytes = parts.reduce((sum, { length }) => sum + length, 0);
    const entry = deliveries.length > 1 ? ledger.of(address.endpoint) : undefined;
    const write = async (): Promise<number> => {
      const listing = isFirst && ledger.find(address.endpoint)?.listing;
      if (listing) await listing;
      return how === 'needs_no_room' ? queues.replace(address, parts) : queues.add(address, parts);
    };
    this.known = beforeWrite(this.known, isFirst);
    this.size.add(bytes);

    const stored = how === 'in_order' ? (this.lastInOrder = this.lastInOrder.then(write)) : write();
    const sequence = await stored;

    this.size.noteStored(bytes);
    entry?.noteStored(deliveries.length);
    const now = clock.now();
    this.known = afterWrite(this.known, isFirst, sequence, now);
    if (!this.reading) this.known.dueAt = Math.min(this.known.dueAt, dueAt);
    this.openIfDue(now);
    return sequence;
  }

  /** A message that cannot be read counts as one. */
  private async countAfter(sequence: number): Promise<MessageCount | undefined> {
    const next = await this.uses.queues.messageAfter(this.address, sequence);
    if (!next) return undefined;
    try {
      return {
        sequence: next.sequence,
        deliveries: this.unfinishedIn(next)?.deliveries.length ?? 1,
      };
    } catch {
      return { sequence: next.sequence, deliveries: 1 };
    }
  }
}
