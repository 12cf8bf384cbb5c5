import {
  type AcceptedEvent,
  encodeEventsRecord,
  type Position,
  SHARED,
  type WorkspaceUid,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { headers, type MsgHdrs } from 'nats';
import { Broker, type Stored } from './broker';
import { eventsStream } from './layout';
import { type Cursor, LogReader } from './log-reader';
import { publishPromptly } from './publish-promptly';
import { StorageGauge } from './storage-gauge';

/** EVENTS: what was accepted, and the markers that order changes of settings among it. */
@Injectable()
export class EventLog {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {}

  /** Stores events of one partition as one message, unless that would be too large. */
  async append(events: readonly AcceptedEvent[]): Promise<void> {
    const [first] = events;
    if (!first) return;
    const frame = encodeEventsRecord({ kind: 'events', events });
    if (frame.length > this.broker.maxMessageBytes && events.length > 1) {
      const half = events.length >> 1;
      await Promise.all([this.append(events.slice(0, half)), this.append(events.slice(half))]);
    } else {
      await this.store(first.head.workspace, frame);
    }
  }

  /** Stores an event unless its workspace used the same id within the idempotency window. */
  async appendOnce(event: AcceptedEvent): Promise<{ duplicate: boolean }> {
    const { workspace, id } = event.head;
    const identity = headers();
    identity.set('Nats-Msg-Id', `${workspace.toString(36)}.${id}`);
    const frame = encodeEventsRecord({ kind: 'events', events: [event] });
    const { duplicate = false } = await this.store(workspace, frame, identity);
    return { duplicate };
  }

  /** Markers are stored even when ingest is refused, since a change may be what frees space. */
  async mark(workspace: WorkspaceUid, revision: number): Promise<Position> {
    const frame = encodeEventsRecord({ kind: 'marker', workspace, revision });
    const partitions =
      workspace === SHARED
        ? Array.from({ length: this.broker.partitions }, (_, partition) => partition)
        : [this.broker.partitionOf(workspace)];
    const [stored] = await Promise.all(
      partitions.map((each) => publishPromptly(this.broker, eventsStream(each).subject, frame)),
    );
    return { sequence: stored?.seq ?? 0, time: Date.now() };
  }

  read(partition: number, after: Cursor | undefined): LogReader {
    return new LogReader(this.broker, eventsStream(partition).name, after);
  }

  private store(workspace: WorkspaceUid, frame: Buffer, identity?: MsgHdrs): Promise<Stored> {
    this.storage.requireRoom(frame.length);
    const { subject } = eventsStream(this.broker.partitionOf(workspace));
    return publishPromptly(this.broker, subject, frame, identity);
  }
}
