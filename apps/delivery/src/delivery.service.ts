import { type Lease, type LeasedWork, Leases } from '@hookjet/broker';
import { Metrics } from '@hookjet/telemetry';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { registerBacklogGauges } from './backlog-gauges';
import { Engine } from './engine';
import { Partition } from './partition';

@Injectable()
export class DeliveryService implements OnApplicationBootstrap {
  private readonly partitions = new Set<Partition>();

  constructor(
    private readonly leases: Leases,
    private readonly engine: Engine,
    { registry }: Metrics,
  ) {
    registerBacklogGauges(registry, () => [...this.partitions].map((each) => each.report()));
  }

  /** A replica that has never reached Postgres must not take partitions from one that can work. */
  onApplicationBootstrap(): void {
    this.leases.holdPartitions(
      'delivery',
      () => this.engine.directory.loadShared(),
      (number, lease) => this.take(number, lease),
    );
  }

  private take(number: number, lease: Lease): LeasedWork {
    const partition = new Partition(this.engine, number, lease);
    this.partitions.add(partition);
    return { stop: () => partition.stop().finally(() => this.partitions.delete(partition)) };
  }
}
