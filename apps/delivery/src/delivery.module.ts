import { Broker, BrokerModule, Leases, NatsStreams } from '@hookjet/broker';
import { systemClock } from '@hookjet/clock';
import { Directory, DirectoryModule, Pairing } from '@hookjet/directory';
import { HttpSender, SenderModule } from '@hookjet/sender';
import { Settings } from '@hookjet/settings';
import { Faults, Metrics } from '@hookjet/telemetry';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { DeliveryProcess } from './delivery-process';

/** Plugs the real clock, streams, settings and sender into delivery, and gives it partitions. */
@Module({
  imports: [BrokerModule, DirectoryModule, SenderModule],
  providers: [
    {
      provide: DeliveryProcess,
      inject: [NatsStreams, Directory, HttpSender, Settings, Metrics, Faults],
      useFactory: (
        streams: NatsStreams,
        settings: Directory,
        sender: HttpSender,
        limits: Settings,
        { registry }: Metrics,
        faults: Faults,
      ) =>
        new DeliveryProcess({ clock: systemClock, streams, settings, sender }, limits, {
          registry,
          faults,
        }),
    },
  ],
})
export class DeliveryModule implements OnApplicationBootstrap {
  constructor(
    private readonly delivery: DeliveryProcess,
    private readonly broker: Broker,
    private readonly leases: Leases,
    private readonly pairing: Pairing,
  ) {}

  onApplicationBootstrap(): void {
    this.pairing.whilePaired(() =>
      this.leases.hold('delivery', this.broker.partitions, (partition, lease) =>
        this.delivery.take(partition, lease),
      ),
    );
  }
}
