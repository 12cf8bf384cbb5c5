import { type Lease, type LeasedWork, Leases } from '@hookjet/broker';
import { Directory } from '@hookjet/directory';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { FanoutMetrics } from './fanout-metrics';
import { PartitionWorker } from './partition-worker';
import { Router } from './router';
import { Streams } from './streams';
import { Surge } from './surge';

@Injectable()
export class FanoutService implements OnApplicationBootstrap {
  constructor(
    private readonly leases: Leases,
    private readonly streams: Streams,
    private readonly directory: Directory,
    private readonly router: Router,
    private readonly surge: Surge,
    private readonly metrics: FanoutMetrics,
  ) {}

  /** A replica that has never reached Postgres must not take partitions from one that can work. */
  onApplicationBootstrap(): void {
    this.leases.holdPartitions(
      'fanout',
      () => this.directory.loadShared(),
      (partition, lease) => this.startWorker(partition, lease),
    );
  }

  private startWorker(partition: number, lease: Lease): LeasedWork {
    const { streams, directory, router, surge, metrics } = this;
    return new PartitionWorker({ partition, lease, streams, directory, router, surge, metrics });
  }
}
