import { Injectable } from '@nestjs/common';
import { parseDuration } from '@hookjet/profiles';
import { type DeliveryState, firstStampAt } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import type { Caller } from '../access';
import { NestedList, Problem, Text, Time, Whole } from '../http';
import { FILTER } from './period-query';
import { Sights } from './sight';
import { IN_ANY_STATE, isoTime } from './vocabulary';

const DAY_MS = 24 * 3_600_000;
const MAX_BUCKETS = 400;

export class StatsQuery {
  @Time({ optional: true, description: 'By default, a day before `until`' }) since?: Date;
  @Time({ optional: true, description: 'By default, now' }) until?: Date;
  @Text({ optional: true, max: 20, description: 'A duration, such as `5m` or `1d`' })
  bucket: string = '1h';
  @Text(FILTER) endpoint_id?: string;
}

export class StatsBucket {
  @Time() start!: string;
  @Whole() succeeded!: number;
  @Whole({ description: 'Waiting to retry, or given up' }) failed!: number;
  @Whole() pending!: number;
  @Whole() cancelled!: number;
}

export class StatsView {
  @Whole() bucket_ms!: number;
  @NestedList(StatsBucket) data!: StatsBucket[];
}

const COUNTED_AS: Record<DeliveryState, Exclude<keyof StatsBucket, 'start'>> = {
  pending: 'pending',
  delivering: 'pending',
  succeeded: 'succeeded',
  failed: 'failed',
  dead: 'failed',
  cancelled: 'cancelled',
};

const counts = (test: string): string => `
  select bucket.number::int - 1 as index, tally.*
  from unnest($2::uuid[], $3::uuid[]) with ordinality as bucket (first, next, number), lateral (
    select state, count(*)::float8 as count from log_deliveries
    where workspace_uid = $1 and ${test} and stamp >= bucket.first and stamp < bucket.next
    group by state) tally`;

/** Counts deliveries by when they were created and what has become of them. */
@Injectable()
export class DeliveryStats {
  constructor(
    private readonly database: Database,
    private readonly sights: Sights,
  ) {}

  async read(caller: Caller, query: StatsQuery): Promise<StatsView> {
    const width = parseDuration(query.bucket) ?? 0;
    if (width < 1000 || width > 366 * DAY_MS) {
      throw Problem.field('bucket', 'must be a duration from 1s to 366d, such as 5m');
    }
    const until = query.until?.getTime() ?? Date.now();
    const since = query.since?.getTime() ?? until - DAY_MS;
    if (since >= until) throw Problem.field('since', 'must be before until');
    const first = Math.floor(since / width) * width;
    const length = Math.ceil((until - first) / width);
    if (length > MAX_BUCKETS) {
      throw Problem.field('bucket', `is too short: it would give more than ${MAX_BUCKETS} buckets`);
    }

    const starts = Array.from({ length }, (_, index) => first + index * width);
    const sight = await this.sights.of(caller);
    const endpoints = sight.confine(query.endpoint_id);
    const { rows } = await this.database.pool.query<{
      index: number;
      state: DeliveryState;
      count: number;
    }>(counts(endpoints ? 'endpoint_uid = any($4)' : IN_ANY_STATE), [
      sight.workspace.uid,
      starts.map((start) => firstStampAt(Math.max(start, since))),
      starts.map((start) => firstStampAt(Math.min(start + width, until))),
      ...(endpoints ? [endpoints] : []),
    ]);

    const empty = { succeeded: 0, failed: 0, pending: 0, cancelled: 0 };
    const data = starts.map((start): StatsBucket => ({ start: isoTime(start), ...empty }));
    for (const { index, state, count } of rows) {
      const bucket = data[index];
      if (bucket) bucket[COUNTED_AS[state]] += count;
    }
    return { bucket_ms: width, data };
  }
}
