import { type Lease, type LeasedWork, Leases } from '@hookjet/broker';
import { Pairing } from '@hookjet/directory';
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
    private readonly pairing: Pairing,
    private readonly engine: Engine,
    { registry }: Metrics,
  ) {
    registerBacklogGauges(registry, () => [...this.partitions].map((each) => each.report()));
  }

  onApplicationBootstrap(): void {
    this.pairing.whilePaired(() =>
      this.leases.hold('delivery', this.engine.streams.broker.partitions, (number, lease) =>
        this.take(number, lease),
      ),
    );
  }

  private take(number: number, lease: Lease): LeasedWork {
    const partition = new Partition(this.engine, number, lease);
    this.partitions.add(partition);
    return { stop: () => partition.stop().finally(() => this.partitions.delete(partition)) };
  }
}
