import { Injectable } from '@nestjs/common';
import { Bookmarks } from './bookmarks';
import { Broker } from './broker';
import { HistoryReach, type Reach } from './history-reach';
import { LeaseStore } from './lease-store';
import { Queues } from './queues';
import { StorageGauge } from './storage-gauge';

export interface PartitionStatus {
  readonly partition: number;
  /** The names of the processes that hold it. */
  readonly fanout: string | null;
  readonly delivery: string | null;
  /** Messages in EVENTS that fan-out has yet to read. */
  readonly unreadEvents: number;
  readonly openPacks: number;
  /** Deliveries in the endpoints' queues, waiting retries included. */
  readonly queued: number;
  readonly queuedEndpoints: number;
}

export interface BrokerReport {
  readonly version: string;
  readonly storageBytes: number;
  readonly storageLimitBytes: number | null;
  readonly history: Reach;
  readonly partitions: readonly PartitionStatus[];
}

@Injectable()
export class BrokerStatus {
  constructor(
    private readonly broker: Broker,
    private readonly bookmarks: Bookmarks,
    private readonly storage: StorageGauge,
    private readonly reach: HistoryReach,
    private readonly queues: Queues,
  ) {}

  /** Rejects if the broker is away. */
  async read(): Promise<BrokerReport> {
    await this.storage.refresh();
    return {
      version: this.broker.connection.info?.version ?? '',
      storageBytes: this.storage.usedBytes,
      storageLimitBytes: this.storage.limitBytes || null,
      history: await this.reach.read(),
      partitions: await Promise.all(
        Array.from({ length: this.broker.partitions }, (_, each) => this.readPartition(each)),
      ),
    };
  }

  private async readPartition(partition: number): Promise<PartitionStatus> {
    const { streams } = this.broker.manager;
    const [events, dispatch, waiting, finished, fanout, delivery] = await Promise.all([
      streams.info(this.broker.namespace.events(partition).name),
      streams.info(this.broker.namespace.dispatch(partition).name),
      this.queues.total(partition),
      this.bookmarks.finishedThrough(partition),
      new LeaseStore(this.broker, 'fanout').read(partition),
      new LeaseStore(this.broker, 'delivery').read(partition),
    ]);
    const unread = events.state.last_seq - (finished?.sequence ?? 0);
    return {
      partition,
      fanout: fanout?.holder ?? null,
      delivery: delivery?.holder ?? null,
      unreadEvents: Math.max(0, Math.min(unread, events.state.messages)),
      openPacks: dispatch.state.messages,
      queued: waiting.deliveries,
      queuedEndpoints: waiting.queues,
    };
  }
}
