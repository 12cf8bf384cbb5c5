import { type Lease, type LeasedWork, Leases } from '@hookjet/broker';
import { Directory, EarlierRouting, Pairing } from '@hookjet/directory';
import { Faults } from '@hookjet/telemetry';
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
    private readonly pairing: Pairing,
    private readonly streams: Streams,
    private readonly directory: Directory,
    private readonly earlier: EarlierRouting,
    private readonly router: Router,
    private readonly surge: Surge,
    private readonly metrics: FanoutMetrics,
    private readonly faults: Faults,
  ) {}

  onApplicationBootstrap(): void {
    this.pairing.whilePaired(() =>
      this.leases.hold('fanout', this.streams.broker.partitions, (partition, lease) =>
        this.startWorker(partition, lease),
      ),
    );
  }

  private startWorker(partition: number, lease: Lease): LeasedWork {
    const { streams, directory, earlier, router, surge, metrics, faults } = this;
    return new PartitionWorker({
      partition,
      lease,
      streams,
      directory,
      earlier,
      router,
      surge,
      metrics,
      faults,
    });
  }
}
