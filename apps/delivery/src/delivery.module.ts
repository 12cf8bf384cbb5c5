import { Broker, BrokerModule, Leases, NatsStreams, RenewalSignals } from '@hookjet/broker';
import { systemClock } from '@hookjet/clock';
import { BanFinder } from '@hookjet/delivery-log';
import { Directory, DirectoryModule, Pairing } from '@hookjet/directory';
import { openFileLimit } from '@hookjet/egress';
import { HttpSender, SenderModule } from '@hookjet/sender';
import { Settings } from '@hookjet/settings';
import { Faults, Metrics } from '@hookjet/telemetry';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { DeliveryProcess } from './delivery-process';
import type { DeliveryBudgets } from './ports';

const MIB = 2 ** 20;

const budgets = (): DeliveryBudgets => ({
  // More would only open more sockets at once, each with a TLS handshake.
  window: 512,
  windowOfLight: 32,
  memoryBytes: 256 * MIB,
  unopenedPackBytes: 64 * MIB,
  // The other files are for idle connections, the API's callers and the servers.
  sockets: Math.min(20_000, Math.floor(0.6 * openFileLimit())),
});

/** Plugs the real clock, streams, settings and sender into delivery, and gives it partitions. */
@Module({
  imports: [BrokerModule, DirectoryModule, SenderModule],
  providers: [
    BanFinder,
    {
      provide: DeliveryProcess,
      inject: [NatsStreams, Directory, BanFinder, HttpSender, Settings, Metrics, Faults],
      useFactory: (
        streams: NatsStreams,
        settings: Directory,
        banLookup: BanFinder,
        sender: HttpSender,
        { backlogMaxBytes, backlogMaxAge, stopTimeout }: Settings,
        { registry }: Metrics,
        faults: Faults,
      ) =>
        new DeliveryProcess(
          { clock: systemClock, streams, settings, banLookup, sender },
          { budgets: budgets(), busyAbove: 8, backlogMaxBytes, backlogMaxAge, stopTimeout },
          {
            registry,
            faults,
          },
        ),
    },
  ],
})
export class DeliveryModule implements OnApplicationBootstrap {
  constructor(
    private readonly delivery: DeliveryProcess,
    private readonly broker: Broker,
    private readonly leases: Leases,
    private readonly pairing: Pairing,
    private readonly renewals: RenewalSignals,
  ) {}

  onApplicationBootstrap(): void {
    this.renewals.listen((renewal) => this.delivery.renew(renewal));
    this.pairing.whilePaired(() =>
      this.leases.hold('delivery', this.broker.partitions, (partition, lease) =>
        this.delivery.take(partition, lease),
      ),
    );
  }
}
