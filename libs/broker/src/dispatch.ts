import { encodePack, hasWork, type Pack } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { type FactPosition, partitionOfFact } from './fact-log';
import { dispatchStream, factsStream } from './layout';
import type { Lease } from './lease';
import type { WorkListener, WorkReader } from './partition-streams';
import { publishPromptly } from './publish-promptly';
import { publishWork } from './publish-work';
import { removeConsumers } from './remove-consumers';
import { StorageGauge } from './storage-gauge';
import { NatsWorkReader } from './work-reader';

/** DISPATCH: packs on their way to the delivery app. Each is also a fact. */
@Injectable()
export class Dispatch {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {}

  /**
   * Sends one workspace's deliveries for a caller who is waiting, and resolves to their place in FACTS.
   * The work goes first, so that a failure never leaves a logged delivery that nothing will send.
   */
  async send(pack: Pack): Promise<FactPosition> {
    const frame = encodePack(pack);
    if (frame.length > this.broker.maxMessageBytes && pack.deliveries.length > 1) {
      const half = pack.deliveries.length >> 1;
      await this.send({ ...pack, deliveries: pack.deliveries.slice(0, half) });
      return this.send({ ...pack, decisions: [], deliveries: pack.deliveries.slice(half) });
    }
    const partition = partitionOfFact(pack, this.broker.partitions);
    const work = hasWork(pack) ? [dispatchStream(partition)] : [];
    const facts = factsStream(partition);
    return this.storage.ifRoom({ streams: [...work, facts], bytes: frame.length }, async () => {
      for (const { subject } of work) await publishPromptly(this.broker, subject, frame);
      return {
        partition,
        sequence: (await publishPromptly(this.broker, facts.subject, frame)).seq,
      };
    });
  }

  /** Sends a pack for fan-out, waiting out any outage for as long as the lease lasts. */
  async forward(partition: number, frame: Buffer, isWork: boolean, lease: Lease): Promise<void> {
    const facts = factsStream(partition);
    const streams = isWork ? [dispatchStream(partition), facts] : [facts];
    const bytes = frame.length;
    await this.storage.whenRoom({ stage: 'fanout', streams, bytes, signal: lease.signal }, () =>
      Promise.all(streams.map((stream) => publishWork(this.broker, stream, frame, lease))),
    );
  }

  /** The sequences of a partition's oldest open pack, infinite if none is, and of its newest pack. */
  async extent(partition: number): Promise<{ first: number; last: number }> {
    const state = await this.broker.stateOf(dispatchStream(partition).name);
    return { first: state.messages > 0 ? state.first_seq : Infinity, last: state.last_seq };
  }

  /** Takes over a partition's packs, beginning with any that the last owner left unacked. */
  async read(partition: number, lease: Lease, listener: WorkListener): Promise<WorkReader> {
    const source = { stream: dispatchStream(partition).name, prefix: 'packs_' };
    await this.broker.persist(() => removeConsumers(this.broker, source, lease), lease.signal);
    return new NatsWorkReader(this.broker, source, lease, listener);
  }
}
