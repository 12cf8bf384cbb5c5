import type { QueueAddress, QueueStream } from '@hookjet/broker';
import { encodeQueued, type PendingDelivery, sizeOf } from '@hookjet/records';
import type { QueueLedger } from '../recording/queue-ledger';
import type { QueueWriter, WriteKind } from '../recording/recorder';
import type { BacklogSize } from './backlog-size';
import { Gatherer, type GathererDependencies, type QueueTraffic } from './gatherer';

/** What the queue is told of its writes, and asked. `dueAt` is 0 for first attempts. */
export interface WritingListener {
  noteWriting(dueAt: number): void;
  noteWritten(dueAt: number, sequence: number): void;
  /** Whether new deliveries could wait for others, and be sent no later for it. */
  mayLinger(): boolean;
  isCapWaived(): boolean;
}

export interface WritingDependencies extends GathererDependencies {
  readonly queues: QueueStream;
  readonly ledger: QueueLedger;
  readonly traffic: QueueTraffic;
}

const NOTHING_WRITTEN = Promise.resolve(0);

/** Writes to one endpoint's queue. */
export class QueueWriting implements QueueWriter {
  /** Replacements must not wait behind additions, which may be waiting for room. */
  private additions?: Gatherer;
  private replacements?: Gatherer;
  private lastInOrder = NOTHING_WRITTEN;

  constructor(
    private readonly address: QueueAddress,
    private readonly size: BacklogSize,
    private readonly queue: WritingListener,
    private readonly uses: WritingDependencies,
  ) {}

  get gatheredBytes(): number {
    return (this.additions?.bytes ?? 0) + (this.replacements?.bytes ?? 0);
  }

  hasRoomFor(bytes: number): boolean {
    return this.size.hasRoomFor(this.gatheredBytes + bytes) || this.queue.isCapWaived();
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
        mayLinger: () => this.uses.traffic.isBusy && this.queue.mayLinger(),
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

  /** Writes what lingers, unless it still has a reason to. */
  review(): void {
    this.additions?.review();
  }

  /** `in_order` is written only once the one before it is known to be stored. */
  private async write(
    deliveries: readonly PendingDelivery[],
    how: WriteKind,
    rewrite?: number,
  ): Promise<number> {
    const { queues, ledger } = this.uses;
    const { address } = this;
    const dueAt = deliveries[0]?.progress.dueAt ?? 0;
    const parts = encodeQueued(deliveries, rewrite);
    const bytes = sizeOf(parts);
    const entry = deliveries.length > 1 ? ledger.of(address.endpoint) : undefined;
    const write = async (): Promise<number> => {
      const listing = dueAt === 0 && ledger.find(address.endpoint)?.listing;
      if (listing) await listing;
      return how === 'needs_no_room' ? queues.replace(address, parts) : queues.add(address, parts);
    };
    this.queue.noteWriting(dueAt);
    this.size.add(bytes);

    const stored = how === 'in_order' ? (this.lastInOrder = this.lastInOrder.then(write)) : write();
    const sequence = await stored;

    this.size.noteStored(bytes);
    entry?.noteStored({ sequence, deliveries: deliveries.length });
    this.queue.noteWritten(dueAt, sequence);
    return sequence;
  }
}
