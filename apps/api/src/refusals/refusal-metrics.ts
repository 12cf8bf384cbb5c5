import { Settings } from '@hookjet/settings';
import { Database, RefusalQueries } from '@hookjet/storage';
import { Metrics } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';

type Kept = Awaited<ReturnType<RefusalQueries['countKept']>>;

/** How many refusals wait for an operator. */
@Injectable()
export class RefusalMetrics {
  private last: Kept = { count: 0, bytes: 0 };
  private reading?: Promise<Kept>;

  constructor(
    private readonly database: Database,
    private readonly queries: RefusalQueries,
    { maxRefusalBytes }: Settings,
    metrics: Metrics,
  ) {
    const gauge = (name: string, help: string, valueOf: (kept: Kept) => number): void => {
      const collect = async (): Promise<void> => made.set(valueOf(await this.read()));
      const made: Gauge = new Gauge({ name, help, registers: [metrics.registry], collect });
    };
    gauge('hookjet_refusals_kept', 'Refusals that nobody was told of.', ({ count }) => count);
    gauge('hookjet_refusals_kept_bytes', 'What they take.', ({ bytes }) => bytes);
    gauge('hookjet_refusals_kept_limit_bytes', 'What they may take.', () => maxRefusalBytes);
  }

  /** Never fails: while Postgres is away it gives the last answer. */
  read(): Promise<Kept> {
    if (!this.database.available) return Promise.resolve(this.last);
    return (this.reading ??= this.queries
      .countKept()
      .then(
        (kept) => (this.last = kept),
        () => this.last,
      )
      .finally(() => (this.reading = undefined)));
  }
}
