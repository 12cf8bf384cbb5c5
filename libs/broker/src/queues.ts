import type { EndpointUid, WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { ignoring, JetStreamCode } from './errors';
import { queueStream } from './layout';
import type { Lease } from './lease';
import { publishWork } from './publish-work';
import { removeConsumers } from './remove-consumers';
import { StorageGauge } from './storage-gauge';
import { type WorkListener, WorkReader } from './work-reader';

export interface QueueAddress {
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
}

export interface QueueSize extends QueueAddress {
  readonly messages: number;
  /** The broker counts bytes only for the whole partition. */
  readonly atMostBytes: number;
  /** The partition's newest message. */
  readonly lastSequence: number;
}

const PREFIX = 'endpoint_';

/** QUEUE: a subject for each endpoint, holding whatever must wait. */
@Injectable()
export class Queues {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {}

  /** Waits for room, and out any outage, while the lease lasts. Resolves to the message's sequence. */
  add(address: QueueAddress, frame: Buffer, lease: Lease): Promise<number> {
    const streams = [queueStream(this.broker.partitionOf(address.workspace))];
    return this.storage.whenRoom(
      { stage: 'queues', streams, bytes: frame.length, signal: lease.signal },
      () => this.replace(address, frame, lease),
    );
  }

  /** Likewise for a message that takes the place of one that is about to be acked: it needs no room. */
  replace(address: QueueAddress, frame: Buffer, lease: Lease): Promise<number> {
    const { name } = queueStream(this.broker.partitionOf(address.workspace));
    return publishWork(this.broker, { name, subject: this.subjectOf(address) }, frame, lease);
  }

  read(address: QueueAddress, lease: Lease, listener: WorkListener): WorkReader {
    const source = {
      stream: queueStream(this.broker.partitionOf(address.workspace)).name,
      prefix: `${PREFIX}${address.endpoint}_`,
      subject: this.subjectOf(address),
    };
    return new WorkReader(this.broker, source, lease, listener);
  }

  /** A reused consumer would skip what the last owner left unacked, and still obey its acks. */
  removeConsumers(partition: number, lease: Lease): Promise<void> {
    const source = { stream: queueStream(partition).name, prefix: PREFIX };
    return removeConsumers(this.broker, source, lease);
  }

  /** The truth about what is queued in a partition. */
  async sizes(partition: number): Promise<QueueSize[]> {
    const { name, subject } = queueStream(partition);
    const state = await this.broker.stateOf(name, `${subject}.*.*`);
    return Object.entries(state.subjects ?? {})
      .map(([found, messages]) => {
        const [workspace, endpoint] = found.split('.').slice(-2).map(Number);
        const atMostBytes = Math.min(state.bytes, messages * this.broker.maxMessageBytes);
        const lastSequence = state.last_seq;
        return { workspace, endpoint, messages, atMostBytes, lastSequence } as QueueSize;
      })
      .filter(({ workspace, endpoint }) => [workspace, endpoint].every(Number.isSafeInteger));
  }

  /** The size of an endpoint's next message after `sequence`. It waits out any outage. */
  async sizeAfter(
    address: QueueAddress,
    sequence: number,
    lease: Lease,
  ): Promise<{ sequence: number; bytes: number } | undefined> {
    const { name } = queueStream(this.broker.partitionOf(address.workspace));
    const query = { seq: sequence + 1, next_by_subj: this.subjectOf(address) };
    const stored = await this.broker.persist(
      () =>
        this.broker.manager.streams
          .getMessage(name, query)
          .catch(ignoring(JetStreamCode.noMessage)),
      lease.signal,
    );
    return stored && { sequence: stored.seq, bytes: stored.data.length };
  }

  private subjectOf({ workspace, endpoint }: QueueAddress): string {
    return `${queueStream(this.broker.partitionOf(workspace)).subject}.${workspace}.${endpoint}`;
  }
}
