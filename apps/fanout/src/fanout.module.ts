import { Broker, BrokerModule, Leases, NatsStreams } from '@hookjet/broker';
import { systemClock } from '@hookjet/clock';
import { BanFinder } from '@hookjet/delivery-log';
import { Directory, DirectoryModule, EarlierRouting, Pairing } from '@hookjet/directory';
import { Faults, Metrics, Tracing } from '@hookjet/telemetry';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { FanoutProcess } from './fanout-process';
import type { FanoutLimits } from './ports';

const LIMITS: FanoutLimits = {
  // Large enough to make the round trip cheap, small enough that a crash repeats little.
  packItems: 500,
  // Delivery gets through this many in a tenth of a second or so.
  sharedCost: 1000,
  heldBytes: 8 * 1024 * 1024,
};

/** Plugs the real clock, streams and settings into fan-out, and gives it partitions. */
@Module({
  imports: [BrokerModule, DirectoryModule],
  providers: [
    BanFinder,
    {
      provide: FanoutProcess,
      inject: [NatsStreams, Directory, EarlierRouting, BanFinder, Metrics, Faults, Tracing],
      useFactory: (
        streams: NatsStreams,
        current: Directory,
        earlier: EarlierRouting,
        banLookup: BanFinder,
        { registry }: Metrics,
        faults: Faults,
        tracing: Tracing,
      ) =>
        new FanoutProcess(
          { clock: systemClock, streams, settings: { current, earlier, banLookup } },
          LIMITS,
          {
            registry,
            faults,
            tracing,
          },
        ),
    },
  ],
})
export class FanoutModule implements OnApplicationBootstrap {
  constructor(
    private readonly fanout: FanoutProcess,
    private readonly broker: Broker,
    private readonly leases: Leases,
    private readonly pairing: Pairing,
  ) {}

  onApplicationBootstrap(): void {
    this.pairing.whilePaired(() =>
      this.leases.hold('fanout', this.broker.partitions, (partition, lease) =>
        this.fanout.take(partition, lease),
      ),
    );
  }
}
