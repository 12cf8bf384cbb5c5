import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { ignoring, JetStreamCode } from './errors';
import type { Lease } from './lease';
import type { StoredMessage } from './partition-streams';
import { publishWork } from './publish-work';
import { StorageGauge } from './storage-gauge';

/** HELD: events waiting for their collapse window to close. Each call waits out any outage. */
@Injectable()
export class HeldStore {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {}

  add(partition: number, frame: Buffer, lease: Lease): Promise<number> {
    const subject = `${this.broker.namespace.held.subject}.${partition}`;
    const { signal } = lease;
    return this.storage.whenRoom(
      { stage: 'fanout', streams: [this.broker.namespace.held], bytes: frame.length, signal },
      () => publishWork(this.broker, { ...this.broker.namespace.held, subject }, frame, lease),
    );
  }

  get(sequence: number, lease: Lease): Promise<StoredMessage | undefined> {
    return this.fetch({ seq: sequence }, lease);
  }

  async *all(partition: number, lease: Lease): AsyncGenerator<StoredMessage> {
    const next_by_subj = `${this.broker.namespace.held.subject}.${partition}`;
    let message = await this.fetch({ seq: 1, next_by_subj }, lease);
    while (message) {
      yield message;
      message = await this.fetch({ seq: message.sequence + 1, next_by_subj }, lease);
    }
  }

  /** Or its bytes would stay, past an erasure, for as long as any window beside it is open. */
  async remove(sequence: number, lease: Lease): Promise<void> {
    await this.broker.persist(
      () =>
        this.broker.deleteMessage(this.broker.namespace.held.name, sequence, { overwrite: true }),
      lease.signal,
    );
  }

  private async fetch(
    query: { seq: number; next_by_subj?: string },
    lease: Lease,
  ): Promise<StoredMessage | undefined> {
    const stored = await this.broker.persist(
      () =>
        this.broker.manager.streams
          .getMessage(this.broker.namespace.held.name, query)
          .catch(ignoring(JetStreamCode.noMessage)),
      lease.signal,
    );
    return (
      stored && {
        stream: this.broker.namespace.held.name,
        sequence: stored.seq,
        data: Buffer.from(stored.data),
      }
    );
  }
}
