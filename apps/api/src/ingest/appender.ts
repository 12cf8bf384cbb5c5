import { Injectable } from '@nestjs/common';
import { Broker, EventLog } from '@hookjet/broker';
import type { AcceptedEvent } from '@hookjet/records';

/** Large enough to spread the cost of a message, small enough for fan-out to pull many at once. */
const GROUP_BYTES = 256 * 1024;

/** What a record adds to the producer's JSON at most: stamp, made-up id, time, traceparent. */
const HEAD_BYTES = 400;

class Group {
  readonly events: AcceptedEvent[] = [];
  bytes = 0;
  settle: (stored: Promise<void>) => void = () => undefined;
  readonly stored = new Promise<void>((resolve) => (this.settle = resolve));
}

/**
 * Events with no id of the producer's need no deduplication, so those that reach a partition in one
 * turn of the event loop share a message. A partition's events are published in the order of the calls.
 */
@Injectable()
export class Appender {
  private readonly open = new Map<number, Group>();
  private flushIsDue = false;

  constructor(
    private readonly broker: Broker,
    private readonly events: EventLog,
  ) {}

  append(event: AcceptedEvent, size: number): Promise<void> {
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

  appendOnce(event: AcceptedEvent): Promise<{ duplicate: boolean }> {
    this.flush(this.broker.partitionOf(event.head.workspace));
    return this.events.appendOnce(event);
  }

  private flush(partition: number): void {
    const group = this.open.get(partition);
    if (!group) return;
    this.open.delete(partition);
    group.settle(this.events.append(group.events));
  }

  private flushSoon(): void {
    if (this.flushIsDue) return;
    this.flushIsDue = true;
    setImmediate(() => {
      this.flushIsDue = false;
      for (const partition of this.open.keys()) this.flush(partition);
    });
  }
}
