import {
  type AcceptedEvent,
  encodeEventsRecord,
  type Position,
  SHARED,
  type WorkspaceUid,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { publishPromptly, withMessageId } from './publish-promptly';
import { StorageGauge } from './storage-gauge';

/** EVENTS: what was accepted, and the markers that order changes of settings among it. */
@Injectable()
export class EventLog {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {}

  /**
   * For an event that Hookjet itself publishes or hands back; producers' go through the `Appender`.
   * It is dropped if its partition has had that `messageId` within the idempotency window.
   */
  async append(event: AcceptedEvent, messageId?: string): Promise<void> {
    const stream = this.broker.namespace.events(this.broker.partitionOf(event.head.workspace));
    const frame = encodeEventsRecord({ kind: 'events', events: [event] });
    const identity = messageId === undefined ? undefined : withMessageId(messageId);
    await this.storage.ifRoom({ streams: [stream], bytes: frame.length }, () =>
      publishPromptly(this.broker, stream.subject, frame, identity),
    );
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
}
