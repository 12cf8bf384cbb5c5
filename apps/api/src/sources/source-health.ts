import { Broker, measureLag, SourceStreams } from '@hookjet/broker';
import { Metrics } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import type { SourceLagView } from './source-fields';
import { SourceReaders } from './source-readers';
import type { Source } from './source-store';

const NO_CONSUMER =
  'Its stream is missing, or its consumer cannot be made; storing the source again gives the cause';

/** How far sources are behind. Any replica can tell, and the one that reads a source has its metrics. */
@Injectable()
export class SourceHealth {
  private measuring?: Promise<SourceLagView[]>;

  constructor(
    private readonly broker: Broker,
    private readonly streams: SourceStreams,
    private readonly readers: SourceReaders,
    metrics: Metrics,
  ) {
    const gauge = (
      name: string,
      help: string,
      valueOf: (lag: SourceLagView) => number | null,
    ): void => {
      const collect = async (): Promise<void> => {
        const lags = await this.ofOwn();
        made.reset();
        for (const lag of lags) {
          const value = valueOf(lag);
          if (value !== null) made.set({ source: lag.name }, value);
        }
      };
      const registers = [metrics.registry];
      const made: Gauge = new Gauge({ name, help, labelNames: ['source'], registers, collect });
    };
    gauge('hookjet_source_lag_messages', 'Messages that a source has yet to ack.', (it) => it.lag);
    gauge('hookjet_source_lag_seconds', 'The age of the oldest of them.', (it) => it.lag_seconds);
    gauge('hookjet_source_up', 'Whether a source can be read.', (it) => Number(it.fault === null));
  }

  /** While Postgres is away, of those that this process last heard of. */
  async ofAll(): Promise<SourceLagView[]> {
    return Promise.all((await this.readers.latest()).map((source) => this.of(source)));
  }

  /** Never fails. */
  async of(source: Source): Promise<SourceLagView> {
    const unknown = { name: source.name, lag: null, lag_seconds: null, waiting: null };
    try {
      const consumer = await this.streams.consumerOf(source);
      if (!consumer) return { ...unknown, fault: NO_CONSUMER };
      const { messages, seconds, unacked } = await measureLag(this.broker, consumer);
      return { ...unknown, lag: messages, lag_seconds: seconds, waiting: unacked, fault: null };
    } catch (error) {
      return { ...unknown, fault: `NATS cannot be asked: ${(error as Error).message}` };
    }
  }

  private ofOwn(): Promise<SourceLagView[]> {
    const measure = (): Promise<SourceLagView[]> =>
      Promise.all(this.readers.own.map((source) => this.of(source)));
    return (this.measuring ??= measure().finally(() => (this.measuring = undefined)));
  }
}
