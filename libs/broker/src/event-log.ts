import {
  type AcceptedEvent,
  decodeEventsRecord,
  encodeEventsRecord,
  type Position,
  SHARED,
  type WorkspaceUid,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { headers, type MsgHdrs } from 'nats';
import { Broker, type Stored } from './broker';
import { publishPromptly } from './publish-promptly';
import { asBuffer } from './requests';
import { StorageGauge } from './storage-gauge';
import { firstWithId } from './stored-messages';

/** The header by which the broker knows a repeat. */
export function identityOf(workspace: WorkspaceUid, key: string): MsgHdrs {
  const identity = headers();
  identity.set('Nats-Msg-Id', `${workspace.toString(36)}.${key}`);
  return identity;
}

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

  /**
   * Stores an event unless its workspace used the same `key` within the idempotency window, and
   * then resolves to the sequence of the event that did.
   */
  async appendOnce(event: AcceptedEvent, key = event.head.id): Promise<number | undefined> {
    const { workspace } = event.head;
    const frame = encodeEventsRecord({ kind: 'events', events: [event] });
    const { duplicate, seq } = await this.store(workspace, frame, identityOf(workspace, key));
    return duplicate ? seq : undefined;
  }

  /** The event at a sequence that `appendOnce` gave, or undefined if it has been trimmed since. */
  async eventAt(workspace: WorkspaceUid, seq: number): Promise<AcceptedEvent | undefined> {
    const { name } = this.broker.namespace.events(this.broker.partitionOf(workspace));
    const stored = await firstWithId(this.broker, name, seq);
    const record = stored && decodeEventsRecord(asBuffer(stored.data));
    return record?.kind === 'events' ? record.events[0] : undefined;
  }

  /** It is 0 if the partition is empty. */
  async lastSequence(partition: number): Promise<number> {
    const state = await this.broker.stateOf(this.broker.namespace.events(partition).name);
    return state.messages > 0 ? state.last_seq : 0;
  }

  /** Markers are stored even when ingest is refused, since a change may be what frees space. */
  async mark(workspace: WorkspaceUid, revision: number): Promise<Position> {
    const frame = encodeEventsRecord({ kind: 'marker', workspace, revision });
    const partitions =
      workspace === SHARED
        ? Array.from({ length: this.broker.partitions }, (_, partition) => partition)
        : [this.broker.partitionOf(workspace)];
    const [stored] = await Promise.all(
      partitions.map((each) =>
        publishPromptly(this.broker, this.broker.namespace.events(each).subject, frame),
      ),
    );
    return { sequence: stored?.seq ?? 0, time: Date.now() };
  }

  private store(workspace: WorkspaceUid, frame: Buffer, identity?: MsgHdrs): Promise<Stored> {
    const stream = this.broker.namespace.events(this.broker.partitionOf(workspace));
    return this.storage.ifRoom({ streams: [stream], bytes: frame.length }, () =>
      publishPromptly(this.broker, stream.subject, frame, identity),
    );
  }
}
