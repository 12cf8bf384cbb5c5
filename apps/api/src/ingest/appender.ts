import { Injectable } from '@nestjs/common';
import { Broker, EventLog, StorageShares } from '@hookjet/broker';
import type { AcceptedEvent } from '@hookjet/records';

/** Large enough to spread the cost of a message, small enough for fan-out to pull many at once. */
const GROUP_BYTES = 256 * 1024;

/** What a record adds to the producer's JSON at most: stamp, made-up id, time, key, traceparent. */
const HEAD_BYTES = 450;

/** The answers to a batch of repeats, all at once, could overflow the connection to the broker. */
const READS_AT_ONCE = 4;

const ignore = (): void => undefined;

class Group {
  readonly events: AcceptedEvent[] = [];
  bytes = 0;
  settle: (stored: Promise<void>) => void = () => undefined;
  readonly stored = new Promise<void>((resolve) => (this.settle = resolve));
}

/**
 * Events with no id of the producer's need no deduplication, so those that reach a partition while
 * a write to it is under way share the next message. A partition's events are published in the order of the calls.
 */
@Injectable()
export class Appender {
  private readonly open = new Map<number, Group>();
  private readonly reads = Array.from({ length: READS_AT_ONCE }, () => Promise.resolve());
  /** The last write to each partition, until it ends. */
  private readonly writing = new Map<number, Group>();
  private flushIsDue = false;

  constructor(
    private readonly broker: Broker,
    private readonly events: EventLog,
    private readonly shares: StorageShares,
  ) {}

  append(event: AcceptedEvent, size: number): Promise<void> {
    return this.shares.ifRoom(event.head.workspace, () => this.addToGroup(event, size));
  }

  /** Stores the event, unless one has had its `key`: that one is then the answer. */
  async appendOnce(event: AcceptedEvent, key: string): Promise<AcceptedEvent | undefined> {
    const { workspace } = event.head;
    const sequence = await this.shares.ifRoom(workspace, () => {
      this.flush(this.broker.partitionOf(workspace));
      return this.events.appendOnce(event, key);
    });
    return sequence === undefined ? undefined : this.earlierOf(event, sequence);
  }

  /** The event at the sequence that a repeat was answered with. If it is gone, the repeat stands for it. */
  async earlierOf(repeat: AcceptedEvent, sequence: number): Promise<AcceptedEvent> {
    const { workspace } = repeat.head;
    return (await this.inTurn(() => this.events.eventAt(workspace, sequence))) ?? repeat;
  }

  private addToGroup(event: AcceptedEvent, size: number): Promise<void> {
    const partition = this.broker.partitionOf(event.head.workspace);
    const bytes = size + HEAD_BYTES;
    let group = this.open.get(partition);
    if (!group || group.bytes + bytes > Math.min(GROUP_BYTES, this.broker.maxEventBytes)) {
      this.flush(partition);
      this.open.set(partition, (group = new Group()));
      this.flushSoon();
    }
    group.events.push(event);
    group.bytes += bytes;
    return group.stored;
  }

  private inTurn<Result>(read: () => Promise<Result>): Promise<Result> {
    const result = Promise.resolve(this.reads.shift()).then(read);
    this.reads.push(result.then(ignore, ignore));
    return result;
  }

  private flush(partition: number): void {
    const group = this.open.get(partition);
    if (!group) return;
    this.open.delete(partition);
    this.writing.set(partition, group);
    group.settle(this.events.append(group.events));
    const ended = (): void => {
      if (this.writing.get(partition) === group) this.writing.delete(partition);
      if (this.open.has(partition)) this.flushSoon();
    };
    group.stored.then(ended, ended);
  }

  private flushSoon(): void {
    if (this.flushIsDue) return;
    this.flushIsDue = true;
    setImmediate(() => {
      this.flushIsDue = false;
      for (const partition of this.open.keys())
        if (!this.writing.has(partition)) this.flush(partition);
    });
  }
}
