import type { Metrics } from '@hookjet/telemetry';
import { Counter, Gauge } from 'prom-client';

interface Measured {
  readonly working: boolean;
  readonly partitions: number;
}

export class BrokerMetrics {
  readonly losses: Counter;

  constructor({ registry }: Metrics, broker: Measured) {
    const registers = [registry];
    const connected: Gauge = new Gauge({
      name: 'hookjet_broker_connected',
      help: 'Whether this process can reach NATS and write to its streams.',
      aggregator: 'min',
      registers,
      collect: (): void => connected.set(Number(broker.working)),
    });
    const partitions: Gauge = new Gauge({
      name: 'hookjet_partitions',
      help: 'The number of partitions, as recorded with the streams.',
      aggregator: 'first',
      registers,
      collect: (): void => partitions.set(broker.partitions),
    });
    this.losses = new Counter({
      name: 'hookjet_streams_lost_total',
      help: 'Times that a stream was found missing, or without messages that it once had.',
      registers,
    });
  }
}
