import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { ignoring, JetStreamCode } from './errors';
import { queueStream } from './layout';
import type { Lease } from './lease';
import type { QueueAddress, QueueSize, WorkListener, WorkReader } from './partition-streams';
import { publishWork } from './publish-work';
import { removeConsumers } from './remove-consumers';
import { StorageGauge } from './storage-gauge';
import { NatsWorkReader } from './work-reader';

const PREFIX = 'endpoint_';

/** QUEUE: a subject for each endpoint, holding whatever must wait. */
@Injectable()
export class Queues {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {}

  add(address: QueueAddress, frame: Buffer, lease: Lease): Promise<number> {
    const streams = [queueStream(this.broker.partitionOf(address.workspace))];
    return this.storage.whenRoom(
      { stage: 'queues', streams, bytes: frame.length, signal: lease.signal },
      () => this.write(address, frame, lease),
    );
  }

  replace(address: QueueAddress, frame: Buffer, lease: Lease): Promise<number> {
    const streams = [queueStream(this.broker.partitionOf(address.workspace))];
    return this.storage.whenItFits({ streams, bytes: frame.length, signal: lease.signal }, () =>
      this.write(address, frame, lease),
    );
  }

  remove(address: QueueAddress, seq: number, lease: Lease): Promise<void> {
    const { name } = queueStream(this.broker.partitionOf(address.workspace));
    return this.broker.persist(async () => {
      const stored = await this.broker.manager.streams
        .getMessage(name, { seq })
        .catch(ignoring(JetStreamCode.noMessage));
      // A stream that was lost and made again has other messages at the same sequences.
      if (stored?.subject === this.subjectOf(address)) await this.broker.deleteMessage(name, seq);
    }, lease.signal);
  }

  read(address: QueueAddress, lease: Lease, listener: WorkListener): WorkReader {
    const source = {
      stream: queueStream(this.broker.partitionOf(address.workspace)).name,
      prefix: `${PREFIX}${address.endpoint}_`,
      subject: this.subjectOf(address),
    };
    return new NatsWorkReader(this.broker, source, lease, listener);
  }

  /** A reused consumer would skip what the last owner left unacked, and still obey its acks. */
  async takeOver(partition: number, lease: Lease): Promise<QueueSize[]> {
    const source = { stream: queueStream(partition).name, prefix: PREFIX };
    const [sizes] = await Promise.all([
      this.broker.persist(() => this.sizes(partition), lease.signal),
      this.broker.persist(() => removeConsumers(this.broker, source, lease), lease.signal),
    ]);
    return sizes;
  }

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

  private write(address: QueueAddress, frame: Buffer, lease: Lease): Promise<number> {
    const { name } = queueStream(this.broker.partitionOf(address.workspace));
    return publishWork(this.broker, { name, subject: this.subjectOf(address) }, frame, lease);
  }

  private subjectOf({ workspace, endpoint }: QueueAddress): string {
    return `${queueStream(this.broker.partitionOf(workspace)).subject}.${workspace}.${endpoint}`;
  }
}
