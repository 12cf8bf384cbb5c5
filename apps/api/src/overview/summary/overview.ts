import { type Tally, Totals } from '@hookjet/delivery-log';
import { Database } from '@hookjet/storage';
import { isoTime } from '@hookjet/text';
import { Injectable } from '@nestjs/common';
import { Attention } from './attention';
import type { ExistenceView, OverviewBucket, OverviewQuery, OverviewView } from './overview-views';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

const CHARTS: Record<OverviewQuery['period'], { width: number; buckets: number }> = {
  '1h': { width: MINUTE_MS, buckets: 60 },
  '6h': { width: 5 * MINUTE_MS, buckets: 72 },
  '24h': { width: 30 * MINUTE_MS, buckets: 48 },
  '7d': { width: 3 * HOUR_MS, buckets: 56 },
  '30d': { width: 12 * HOUR_MS, buckets: 60 },
};

const EXISTENCE = `
  select exists (select from workspaces) as workspace, exists (select from endpoints) as endpoint`;

function bucketView(start: number, tally: Partial<Tally> = {}): OverviewBucket {
  const { events = 0, attempts = 0, succeeded = 0, cancelled = 0, dead = 0 } = tally;
  const { pending = 0, delivering = 0, failed = 0 } = tally;
  return {
    start: isoTime(start),
    events,
    attempts,
    succeeded,
    failed: failed + dead,
    dead,
    pending: pending + delivering,
    cancelled,
  };
}

/** How the whole installation is doing. */
@Injectable()
export class Overview {
  constructor(
    private readonly database: Database,
    private readonly totals: Totals,
    private readonly attention: Attention,
  ) {}

  async read({ period }: OverviewQuery): Promise<OverviewView> {
    const { width, buckets } = CHARTS[period];
    const since = (Math.floor(Date.now() / width) + 1 - buckets) * width;
    const [tallies, backlog, attention, has] = await Promise.all([
      this.totals.overTime(since, width),
      this.totals.backlog(),
      this.attention.read(new Date(since)),
      this.existence(),
    ]);
    const starts = Array.from({ length: buckets }, (_, at) => since + at * width);
    return {
      period,
      bucket_ms: width,
      data: starts.map((start) => bucketView(start, tallies.get(start))),
      backlog: { pending: backlog.pending + backlog.delivering, retrying: backlog.failed },
      attention,
      has,
    };
  }

  private async existence(): Promise<ExistenceView> {
    const [{ rows }, event] = await Promise.all([
      this.database.pool.query<Omit<ExistenceView, 'event'>>(EXISTENCE),
      this.totals.hasEvents(),
    ]);
    return { workspace: false, endpoint: false, ...rows[0], event };
  }
}
