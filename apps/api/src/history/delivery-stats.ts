import { Counts } from '@hookjet/delivery-log';
import { parseDuration } from '@hookjet/profiles';
import type { DeliveryState } from '@hookjet/records';
import { isoTime } from '@hookjet/text';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access';
import { NestedList, Problem, Text, Time, Whole } from '../http';
import { bucketsOver } from './buckets';
import { FILTER } from './list-query';
import { offsetOfZone, TIME_ZONE } from './time-zone';
import { Visibility } from './visibility';

const DAY_MS = 24 * 3_600_000;
const MAX_BUCKETS = 400;

export class StatsQuery {
  @Time({ optional: true, description: 'By default, a day before `until`' }) since?: Date;
  @Time({ optional: true, description: 'By default, now' }) until?: Date;
  @Text({ optional: true, max: 20, description: 'A duration, such as `5m` or `1d`' })
  bucket: string = '1h';
  @Text(TIME_ZONE) time_zone?: string;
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
  @Whole({ description: 'A bucket in which the clock is changed can be longer or shorter' })
  bucket_ms!: number;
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

/** Counts deliveries by when they were created and what has become of them. */
@Injectable()
export class DeliveryStats {
  constructor(
    private readonly counts: Counts,
    private readonly visibility: Visibility,
  ) {}

  async read(caller: Caller, query: StatsQuery): Promise<StatsView> {
    const width = parseDuration(query.bucket) ?? 0;
    if (width < 1000 || width > 366 * DAY_MS) {
      throw Problem.field('bucket', 'must be a duration from 1s to 366d, such as 5m');
    }
    const now = Date.now();
    const until = query.until?.getTime() ?? now;
    const since = query.since?.getTime() ?? until - DAY_MS;
    if (since >= until) throw Problem.field('since', 'must be before until');
    const offset = offsetOfZone(query.time_zone);
    const buckets: [start: number, end: number][] = [];
    for (const bucket of bucketsOver([since, until], width, offset)) {
      if (buckets.push(bucket) <= MAX_BUCKETS) continue;
      throw Problem.field('bucket', `is too short: it would give more than ${MAX_BUCKETS} buckets`);
    }

    const visible = await this.visibility.of(caller);
    const endpoints = visible.confine(query.endpoint_id);
    // Nothing has been made after now, and a whole bucket is the cheapest to count.
    const last = until < now ? until : Infinity;
    const spans = buckets.map(
      ([start, end]) => [Math.max(start, since), Math.min(end, last)] as const,
    );
    const rows = await this.counts.byState(visible.workspace.uid, spans, endpoints);

    const empty = { succeeded: 0, failed: 0, pending: 0, cancelled: 0 };
    const data = buckets.map(([start]): StatsBucket => ({ start: isoTime(start), ...empty }));
    for (const { index, state, count } of rows) {
      const bucket = data[index];
      if (bucket) bucket[COUNTED_AS[state]] += count;
    }
    return { bucket_ms: width, data };
  }
}
