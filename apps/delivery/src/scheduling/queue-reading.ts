import type {
  QueueAddress,
  QueueStream,
  WorkListener,
  WorkMessage,
  WorkReader,
} from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import { BadData } from '@hookjet/errors';
import { decodeQueued, type PendingDelivery, type QueuedDeliveries } from '@hookjet/records';
import type { Source } from '../intake/unacked-delivery';
import type { UnreadableMessages } from '../intake/unreadable';
import type { QueueLedger } from '../recording/queue-ledger';
import { OpenMessage, type Tally } from './open-message';

/** Where a queue's deliveries go. */
export interface Taker {
  /** It is looked at in the next `advance`. */
  take(pending: PendingDelivery, source: Source): void;
  advance(): void;
  /** How many more deliveries to read. */
  room(): number;
  /** Whether it takes one more of those that have been read. It does whenever it has `room`. */
  mayHoldMore(): boolean;
  /** Defers the retries that it keeps in memory. */
  handBack(): void;
}

/** What the queue is told of its messages. */
export interface ReadingListener {
  /** The mean number of deliveries in one. */
  readonly usualSize: number;
  readonly hasOnlyAFewRetries: boolean;
  readonly largestBytes: number;
  /** Nothing up to this one waits to be given to the lane. */
  noteRead(sequence: number): void;
  noteUnreadable(sequence: number): void;
  noteGone(sequence: number, bytes: number): void;
}

export interface ReadingDependencies {
  readonly clock: Clock;
  readonly queues: QueueStream;
  readonly ledger: QueueLedger;
  readonly unreadable: UnreadableMessages;
}

export function decodeFor({ workspace, endpoint }: QueueAddress, data: Buffer): QueuedDeliveries {
  const queued = decodeQueued(data);
  const isOurs = ({ delivery }: PendingDelivery): boolean =>
    delivery.workspace === workspace && delivery.endpoint === endpoint;
  if (queued.deliveries.every(isOurs)) return queued;
  throw new BadData('it has a delivery for another endpoint');
}

/**
 * One reader of a queue, whose deliveries it gives to the lane in order. A slow endpoint takes only
 * part of a shared message. The rest is not kept in memory, but fetched again when it is wanted.
 */
export class QueueReading implements WorkListener, Tally {
  readonly reader: WorkReader;
  inHand = 0;
  openMessages = 0;
  /** Those with deliveries that the lane has not been given. */
  private readonly line: OpenMessage[] = [];
  /** Of the messages that were last read and last finished. */
  private readonly lastSize = { read: 1, gone: 1 };
  private isOpening = false;
  private isStopped = false;

  constructor(
    private readonly address: QueueAddress,
    private readonly taker: Taker,
    private readonly queue: ReadingListener,
    private readonly uses: ReadingDependencies,
  ) {
    this.reader = uses.queues.read(address, this);
  }

  get expectsFew(): boolean {
    return this.queue.hasOnlyAFewRetries;
  }

  get largestBytes(): number {
    return this.queue.largestBytes;
  }

  get hasUnread(): boolean {
    return this.line.length > 0 || this.reader.hasUnread;
  }

  /** About how many deliveries have been read, and are not yet known to be acked or deferred. */
  get unacked(): number {
    return this.inHand + (this.reader.unackedCount - this.openMessages) * this.lastSize.gone;
  }

  room(): number {
    if (this.line.length > 0) return 0;
    const room = this.taker.room();
    const size = Math.max(this.lastSize.read, this.queue.usualSize);
    return room && Math.max(1, Math.floor(room / size));
  }

  receive(message: WorkMessage, data: Buffer): void {
    const { endpoint } = this.address;
    let queued: QueuedDeliveries;
    try {
      queued = decodeFor(this.address, data);
    } catch (error) {
      return this.keepUnreadable(message, data, error);
    }
    const { deliveries } = queued;
    const entry = deliveries.length > 1 ? this.uses.ledger.of(endpoint) : undefined;
    const open = new OpenMessage(message, deliveries[0].delivery.stamp, deliveries, this, entry);
    this.lastSize.read = open.size;
    open.ackIfFinished();
    if (!open.hasUnopened) this.queue.noteRead(message.sequence);
    else if (this.line.push(open) === 1) this.handOn(open, deliveries);
  }

  handBack(): void {
    this.taker.handBack();
  }

  /** Call when there may be room again. */
  resume(): void {
    const [first] = this.line;
    if (!first) this.reader.resume();
    else if (!this.isOpening && !this.isStopped && this.taker.room() > 0) this.fetchAgain(first);
  }

  /** Hands back the messages that wait to be opened, to be read again after any earlier ones. */
  deferUnopened(): void {
    for (const open of this.line.splice(0)) {
      open.deferUnopened(this.uses.clock.now());
      this.queue.noteRead(open.message.sequence);
    }
  }

  noteGone({ message, size }: OpenMessage): void {
    this.lastSize.gone = size;
    this.queue.noteGone(message.sequence, message.bytes);
  }

  stop(): Promise<void> {
    this.isStopped = true;
    return this.reader.stopReading();
  }

  close(): Promise<void> {
    this.isStopped = true;
    return this.reader.close();
  }

  private handOn(open: OpenMessage, deliveries: readonly PendingDelivery[]): void {
    const { taker } = this;
    this.isOpening = true;
    const mayGoOn = (): boolean => open.hasUnopened && (open.size === 1 || taker.mayHoldMore());
    while (mayGoOn()) {
      do {
        const source = open.next();
        taker.take(deliveries[source.index] as PendingDelivery, source);
      } while (mayGoOn());
      // Those that start or end at once make room for more.
      taker.advance();
    }
    this.isOpening = false;
    if (open.hasUnopened) return;
    this.line.shift();
    this.queue.noteRead(open.message.sequence);
  }

  private fetchAgain(open: OpenMessage): void {
    const { sequence } = open.message;
    this.isOpening = true;
    this.uses.queues.messageAfter(this.address, sequence - 1).then(
      (found) => {
        this.isOpening = false;
        if (this.isStopped) return;
        if (this.line[0] === open) this.reopen(open, found?.sequence === sequence && found.data);
        this.resume();
      },
      // It fails only with the lease.
      () => undefined,
    );
  }

  /** A message that has gone or changed is left to the reader, which finds what there is. */
  private reopen(open: OpenMessage, data: Buffer | false): void {
    const deliveries = data ? this.deliveriesIn(data) : [];
    const isSame = deliveries.length === open.size && deliveries[0]?.delivery.stamp === open.stamp;
    if (isSame) return this.handOn(open, deliveries);
    this.line.shift();
    open.deferUnopened(this.uses.clock.now());
    this.queue.noteRead(open.message.sequence);
  }

  private deliveriesIn(data: Buffer): readonly PendingDelivery[] {
    try {
      return decodeFor(this.address, data).deliveries;
    } catch {
      return [];
    }
  }

  private keepUnreadable(message: WorkMessage, data: Buffer, error: unknown): void {
    const { sequence, bytes } = message;
    const ack = (): void => {
      this.queue.noteGone(sequence, bytes);
      message.ack();
    };
    if (this.uses.unreadable.keep(message, data, error, ack) === 'stays')
      this.queue.noteUnreadable(sequence);
    this.queue.noteRead(sequence);
  }
}
