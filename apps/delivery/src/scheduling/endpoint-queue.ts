import type {
  QueueAddress,
  QueuedMessage,
  QueueSize,
  QueueStream,
  WorkMessage,
  WorkReader,
} from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import { BadData, kindOf } from '@hookjet/errors';
import {
  decodeQueued,
  encodeQueued,
  type PendingDelivery,
  type QueuedDelivery,
} from '@hookjet/records';
import type { Source } from '../intake/unacked-delivery';
import type { UnreadableMessages } from '../intake/unreadable';
import type { DeliveryLimits } from '../ports';
import type { QueueWriter } from '../recording/recorder';
import {
  afterClosing,
  afterWrite,
  beforeRereading,
  beforeWrite,
  EMPTY_QUEUE,
  hasUnreadFirstAttempt,
  needsConsumer,
  outlastsConsumer,
  type QueueState,
  reviewConsumer,
} from '../rules/queue-state';
import { BacklogSize } from './backlog-size';

export interface QueueListener {
  accept(pending: PendingDelivery, source: Source): void;
  room(): number;
  /** Nothing in the queue could be sent before this. */
  wantsNothingUntil(): number;
  isCapWaived(): boolean;
}

export interface QueueDependencies {
  readonly clock: Clock;
  readonly queues: QueueStream;
  readonly unreadable: UnreadableMessages;
  readonly limits: DeliveryLimits;
}

const NOTHING_WRITTEN = Promise.resolve(0);

/** An endpoint's own subject, and the consumer that exists only while it has something to do. */
export class EndpointQueue implements QueueWriter {
  private known = EMPTY_QUEUE;
  private readonly size: BacklogSize;
  private reader?: WorkReader;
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
    if (this.known.hasUnknown && this.reader?.hasUnread === false) {
      this.change({ hasUnknown: false });
    }
    return this.known;
  }

  get isEmpty(): boolean {
    const { writing, dueAt } = this.known;
    return !this.isBeingRead && writing === 0 && dueAt === Infinity;
  }

  get isBeingRead(): boolean {
    return this.reader !== undefined || this.closing !== undefined;
  }

  get hasConsumer(): boolean {
    return this.reader?.hasConsumer === true;
  }

  /** Read, and not yet known to be acked or deferred. */
  get unacked(): number {
    return this.reader?.unackedCount ?? 0;
  }

  get waitingRetries(): number {
    return (
      this.reader?.deferredCount ?? (hasUnreadFirstAttempt(this.known) ? 0 : this.known.messages)
    );
  }

  /** Queued and due. */
  get backlog(): number {
    return Math.max(0, this.state.messages - this.waitingRetries);
  }

  hasRoomFor(bytes: number): boolean {
    return this.size.hasRoomFor(bytes) || this.listener.isCapWaived();
  }

  /** `inheritedBytes` is the usual size of a message that an earlier owner left. */
  storedBytes(inheritedBytes: number): number {
    return this.size.estimate(inheritedBytes);
  }

  /** `in_order` is written only once the one before it is known to be stored. */
  async add(
    pending: PendingDelivery,
    how: 'plain' | 'in_order' | 'needs_no_room',
    rewrite?: number,
  ): Promise<number> {
    const { queues, clock } = this.uses;
    const { dueAt = 0 } = pending.progress;
    const isFirst = dueAt === 0;
    const parts = encodeQueued(pending, rewrite);
    const bytes = parts[0].length + parts[1].length;
    const write = (): Promise<number> =>
      how === 'needs_no_room'
        ? queues.replace(this.address, parts)
        : queues.add(this.address, parts);
    this.known = beforeWrite(this.known, isFirst);
    this.size.add(bytes);

    const stored = how === 'in_order' ? (this.lastInOrder = this.lastInOrder.then(write)) : write();
    const sequence = await stored;

    this.size.noteStored(bytes);
    const now = clock.now();
    this.known = afterWrite(this.known, isFirst, sequence, now);
    if (!this.reader) this.change({ dueAt: Math.min(this.known.dueAt, dueAt) });
    this.openIfDue(now);
    return sequence;
  }

  remove(sequence: number): Promise<void> {
    return this.uses.queues.remove(this.address, sequence);
  }

  /** The first message's delivery, as the broker has it now, if it is the same one. */
  async headIfItIs({ delivery }: PendingDelivery): Promise<PendingDelivery | undefined> {
    const first = await this.uses.queues.messageAfter(this.address, 0);
    const head = first && this.deliveryIn(first)?.pending;
    return head?.delivery.stamp === delivery.stamp ? head : undefined;
  }

  /** Undefined for a damaged message, which is set aside when a reader comes to it. */
  deliveryIn({ data }: QueuedMessage): QueuedDelivery | undefined {
    try {
      return decodeFor(this.address, data);
    } catch (error) {
      if (kindOf(error) !== 'bad_data') throw error;
      return undefined;
    }
  }

  /** Removes a message that no reader has been given. */
  async takeOut({ sequence, data }: QueuedMessage): Promise<void> {
    await this.remove(sequence);
    this.noteGone(sequence, data.length);
  }

  /** The stream's own count. More than we knew of means that it must be read. */
  learn(size: QueueSize): void {
    const { messages } = size;
    if (this.isEmpty) this.size.inherit(size);
    if (!this.reader && (messages > this.known.messages || this.known.dueAt === Infinity)) {
      this.change({ hasUnknown: true, dueAt: 0 });
    }
    this.change({ messages });
  }

  /** Reads everything again, waiting retries included. */
  rewind(): void {
    if (this.stopped) return;
    if (this.reader) this.reader.reopen();
    else if (this.known.dueAt < Infinity) this.change({ dueAt: 0 });
  }

  /** Likewise, and also for a retry that is still being written with a time that is far off. */
  readRetriesAgain(): void {
    if (!this.reader && this.known.writing > 0) this.change({ dueAt: 0 });
    this.rewind();
  }

  resume(): void {
    this.reader?.resume();
  }

  openIfDue(now: number): void {
    if (this.isBeingRead || this.stopped || this.isEmpty) return;
    if (!needsConsumer(this.known, this.listener.wantsNothingUntil(), now)) return;
    this.change({ dueAt: Infinity, activeAt: now });
    this.reader = this.uses.queues.read(this.address, {
      receive: (message, data) => this.receive(message, data),
      room: () => this.listener.room(),
    });
  }

  review(now: number): void {
    const { reader } = this;
    const verdict = reader && reviewConsumer(this.known, reader, now);
    if (!reader || verdict === 'busy') return;
    this.change({ activeAt: now });
    if (verdict === 'replace') {
      this.known = beforeRereading(this.known, hasUnreadFirstAttempt(this.state));
      reader.reopen();
    } else if (verdict === 'close') {
      this.known = afterClosing(this.known, reader);
      if (this.known.messages === 0) this.size.clear();
      void this.close();
    }
  }

  /**
   * Gives up the consumer if the wait is long, and says whether it did. What has been read and
   * not acked will be read again, in order, so the listener must let go of it.
   */
  closeForWait(now: number): boolean {
    if (!this.reader?.isOpen) return false;
    if (!outlastsConsumer(this.listener.wantsNothingUntil(), now)) return false;
    this.known = { ...beforeRereading(this.known, true), dueAt: 0 };
    void this.close();
    return true;
  }

  stopReading(): void {
    this.stopped = true;
    void this.reader?.stopReading();
  }

  async close(): Promise<void> {
    if (this.reader) this.closing = this.reader.close().finally(() => (this.closing = undefined));
    this.reader = undefined;
    await this.closing;
  }

  private change(fields: Partial<QueueState>): void {
    this.known = { ...this.known, ...fields };
  }

  private noteGone(sequence: number, bytes: number): void {
    const messages = Math.max(0, this.known.messages - 1);
    this.change({ messages, activeAt: this.uses.clock.now() });
    this.size.remove(sequence, bytes);
  }

  private receive(message: WorkMessage, data: Buffer): void {
    const { sequence } = message;
    const lastRead = Math.max(this.known.lastRead, sequence);
    this.change({ lastRead, activeAt: this.uses.clock.now() });
    const source = this.sourceOf(message);
    let pending: PendingDelivery;
    try {
      ({ pending } = decodeFor(this.address, data));
    } catch (error) {
      if (this.uses.unreadable.keep(message, data, error, () => void source.ack()) === 'stays') {
        this.change({ firstUnreadable: Math.min(this.known.firstUnreadable, sequence) });
      }
      return;
    }
    this.listener.accept(pending, source);
  }

  /** Made apart from `receive`, so that it does not keep the message's bytes alive. */
  private sourceOf(message: WorkMessage): Source {
    return {
      isQueued: true,
      sequence: message.sequence,
      defer: (until) => message.defer(until),
      ack: (): void => {
        this.noteGone(message.sequence, message.bytes);
        message.ack();
      },
    };
  }
}

function decodeFor(address: QueueAddress, data: Buffer): QueuedDelivery {
  const queued = decodeQueued(data);
  const { workspace, endpoint } = queued.pending.delivery;
  if (workspace === address.workspace && endpoint === address.endpoint) return queued;
  throw new BadData('it has no delivery for this endpoint');
}
