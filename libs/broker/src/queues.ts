import { setTimeout as sleep } from 'node:timers/promises';
import { type EndpointUid, type FrameParts, sizeOf } from '@hookjet/records';
import { costOf } from '@hookjet/shares';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import type { Stream } from './namespace';
import type { Lease } from './lease';
import { OwnReaders } from './own-reader';
import type {
  QueueAddress,
  QueuedMessage,
  QueueSize,
  WorkListener,
  WorkReader,
} from './partition-streams';
import { LEDGER_TABLE, type LedgerPage } from './queue-ledger';
import { deleteMessageInTurn, readMessageInTurn } from './single-messages';
import { removeConsumers } from './remove-consumers';
import { StateStore } from './state-store';
import { FULL_PAUSE_MS, StorageGauge } from './storage-gauge';
import { StorageShares } from './storage-shares';

const PREFIX = 'endpoint_';
const MOST_LISTED = 100;

const sum = (counts: Iterable<number>): number => [...counts].reduce((all, it) => all + it, 0);

export interface QueueLength {
  readonly messages: number;
  readonly deliveries: number;
}

/** QUEUE: a subject for each endpoint, holding whatever must wait. */
@Injectable()
export class Queues {
  private readonly readers: OwnReaders;

  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
    private readonly shares: StorageShares,
    private readonly state: StateStore,
  ) {
    this.readers = new OwnReaders(broker);
  }

  /** It waits for the workspace's share of storage too, until `waiver` aborts. */
  add(
    address: QueueAddress,
    parts: FrameParts,
    lease: Lease,
    waiver?: AbortSignal,
  ): Promise<number> {
    const { workspace } = address;
    const { signal } = lease;
    const write = { streams: [this.streamOf(address)], bytes: sizeOf(parts), signal };
    return this.broker.budgets.additions.of(workspace).during(costOf(write.bytes), async () => {
      while (!waiver?.aborted && !this.shares.hasRoom(workspace, 'queues')) {
        await sleep(FULL_PAUSE_MS, undefined, { signal });
      }
      this.shares.backlogs.grow(workspace, 'queues', write.bytes);
      return this.storage.whenRoom({ ...write, stage: 'queues' }, () =>
        this.write(address, parts, lease),
      );
    });
  }

  replace(address: QueueAddress, parts: FrameParts, lease: Lease): Promise<number> {
    const write = { streams: [this.streamOf(address)], bytes: sizeOf(parts), signal: lease.signal };
    return this.broker.budgets.replacements
      .of(address.workspace)
      .during(costOf(write.bytes), () =>
        this.storage.whenItFits(write, () => this.write(address, parts, lease)),
      );
  }

  remove(address: QueueAddress, seq: number, lease: Lease): Promise<void> {
    const { name, subject } = this.streamOf(address);
    return this.broker.persist(async () => {
      const stored = await readMessageInTurn(this.broker, address.workspace, name, { seq });
      // A stream that was lost and made again has other messages at the same sequences.
      if (stored?.subject === subject)
        await deleteMessageInTurn(this.broker, address.workspace, name, seq);
    }, lease.signal);
  }

  read(address: QueueAddress, lease: Lease, listener: WorkListener): WorkReader {
    const { workspace, endpoint } = address;
    const { name: stream, subject } = this.streamOf(address);
    const source = { stream, subject, prefix: `${PREFIX}${endpoint}_`, workspace };
    return this.readers.read(source, lease, listener);
  }

  /** A reused consumer would skip what the last owner left unacked, and still obey its acks. */
  async takeOver(partition: number, lease: Lease): Promise<QueueSize[]> {
    const source = { stream: this.broker.namespace.queue(partition).name, prefix: PREFIX };
    const [sizes] = await Promise.all([
      this.broker.persist(() => this.sizes(partition), lease.signal),
      this.broker.persist(() => removeConsumers(this.broker, source, lease), lease.signal),
    ]);
    return sizes;
  }

  async sizes(partition: number): Promise<QueueSize[]> {
    const { name, subject } = this.broker.namespace.queue(partition);
    const state = await this.broker.stateOf(name, `${subject}.*.*`);
    return Object.entries(state.subjects ?? {})
      .map(([found, messages]) => {
        const [workspace, endpoint] = found.split('.').slice(-2).map(Number);
        const atMostBytes = Math.min(state.bytes, messages * this.broker.maxMessageBytes);
        const { last_seq: lastSequence, bytes: partitionBytes } = state;
        return {
          workspace,
          endpoint,
          messages,
          atMostBytes,
          partitionBytes,
          lastSequence,
        } as QueueSize;
      })
      .filter(({ workspace, endpoint }) => [workspace, endpoint].every(Number.isSafeInteger));
  }

  /** How many deliveries wait in one endpoint's queue. */
  async lengthOf(address: QueueAddress): Promise<number> {
    const { name, subject } = this.streamOf(address);
    const messages = (await this.broker.stateOf(name, subject)).subjects?.[subject];
    if (!messages) return 0;
    const surpluses = await this.surpluses(this.broker.partitionOf(address.workspace));
    return messages + (surpluses.get(address.endpoint) ?? 0);
  }

  /** Of each queue in the partition that is not empty. */
  async lengths(partition: number): Promise<Map<EndpointUid, QueueLength>> {
    const sizes = await this.sizes(partition);
    const surpluses = sizes.length > 0 ? await this.surpluses(partition) : undefined;
    return new Map(
      sizes.map(({ endpoint, messages }) => [
        endpoint,
        { messages, deliveries: messages + (surpluses?.get(endpoint) ?? 0) },
      ]),
    );
  }

  /**
   * What waits in all of a partition's queues. To list thousands of them would be slow, and would only
   * leave out the surplus of one that has been emptied since the ledger was saved.
   */
  async total(partition: number): Promise<{ queues: number; deliveries: number }> {
    const { name } = this.broker.namespace.queue(partition);
    const { messages, num_subjects: queues = 0 } = await this.broker.stateOf(name);
    if (queues > MOST_LISTED) {
      return { queues, deliveries: messages + sum((await this.surpluses(partition)).values()) };
    }
    const lengths = queues > 0 ? [...(await this.lengths(partition)).values()] : [];
    return { queues: lengths.length, deliveries: sum(lengths.map((it) => it.deliveries)) };
  }

  async messageAfter(
    address: QueueAddress,
    sequence: number,
    lease: Lease,
  ): Promise<QueuedMessage | undefined> {
    const { name, subject } = this.streamOf(address);
    const query = { seq: sequence + 1, next_by_subj: subject };
    const stored = await this.broker.persist(
      () => readMessageInTurn(this.broker, address.workspace, name, query),
      lease.signal,
    );
    return stored && { sequence: stored.sequence, data: stored.data };
  }

  /** The broker counts only messages. The rest is as the owner saved it, a moment ago. */
  private async surpluses(partition: number): Promise<Map<EndpointUid, number>> {
    const pages = await this.state.readTable<LedgerPage>(LEDGER_TABLE, partition);
    const lines = [...pages.values()].flatMap((page) => page.lines);
    return new Map(lines.map(({ endpoint, surplus }) => [endpoint, surplus]));
  }

  private write(address: QueueAddress, parts: FrameParts, lease: Lease): Promise<number> {
    return this.readers.write(this.streamOf(address), Buffer.concat(parts), lease);
  }

  private streamOf(address: QueueAddress): Stream {
    return this.broker.namespace.queueOf(address, this.broker.partitions);
  }
}
