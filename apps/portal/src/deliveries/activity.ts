import type { UseQueryResult } from '@tanstack/react-query';
import { ApiError } from '../api/api-error';
import { LIVE_MS, useFresh, useWorkspaceRequest } from '../api/hooks';
import type { Bucket } from '../api/types';
import { DAY } from '../ui/wording';
import { PERIODS, type Period } from './period';

/** From the bottom up. Failures sit on the axis, where they are easiest to compare. */
export const SERIES = [
  { key: 'failed', label: 'failed or retrying', color: 'var(--bad-mark)' },
  { key: 'succeeded', label: 'succeeded', color: 'var(--good-mark)' },
  { key: 'pending', label: 'waiting', color: 'var(--warn-mark)' },
  { key: 'cancelled', label: 'cancelled', color: 'var(--idle-mark)' },
] as const;

export interface Bar extends Bucket {
  /** Later than `start` for the first bar, of which only a part is in the period. */
  readonly since: number;
  readonly until: number;
}

export const totalOf = (bucket: Bucket): number =>
  SERIES.reduce((sum, { key }) => sum + bucket[key], 0);

const isUnknownZone = (error: unknown): boolean =>
  error instanceof ApiError && error.faults.some(({ location }) => location === 'time_zone');

/** Of the `span` that ends `now`. A bucket from later on stays only if it has anything in it. */
export function barsOf(buckets: readonly Bucket[], span: number, now: number, step: number): Bar[] {
  const bars = buckets.map((bucket, index) => {
    const [start, next] = [Date.parse(bucket.start), buckets[index + 1]];
    const until = next ? Date.parse(next.start) : start + step;
    return { ...bucket, since: Math.max(start, now - span), until };
  });
  return bars.slice(0, bars.findLastIndex((bar) => bar.since <= now || totalOf(bar) > 0) + 1);
}

/** The deliveries of a period, on the reader's clock. Each refresh moves it on within one query. */
export function useActivity(period: Period, endpointId?: string): UseQueryResult<readonly Bar[]> {
  const send = useWorkspaceRequest();
  const { span, step } = PERIODS[period];
  const read = async (): Promise<Bar[]> => {
    const now = Date.now();
    const query = {
      endpoint_id: endpointId,
      bucket: `${step}ms`,
      since: new Date(now - span).toISOString(),
      // This device's clock may be slow, which must not hide the latest deliveries.
      until: new Date(now + span).toISOString(),
    };
    const inZone = (time_zone?: string): Promise<{ data: readonly Bucket[] }> =>
      send('GET /v1/workspaces/{ws}/deliveries/stats', { query: { ...query, time_zone } });
    const { data } = await inZone(Intl.DateTimeFormat().resolvedOptions().timeZone).catch(
      // The browser may know a newer zone than the server. Each bar still says what it covers.
      (error: Error) => (isUnknownZone(error) ? inZone() : Promise.reject(error)),
    );
    return barsOf(data, span, now, step);
  };
  return useFresh(['activity', period, endpointId], read, {
    // Counting is dearer than listing, and with nothing on its way the counts barely move.
    refreshMs: (bars) =>
      (span > DAY ? 2 : 1) * (bars?.some(({ pending }) => pending > 0) ? 1 : 3) * LIVE_MS,
    keep: true,
  });
}
