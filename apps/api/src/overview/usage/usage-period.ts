import type { UsageSearch } from '@hookjet/delivery-log';
import { parseDuration } from '@hookjet/profiles';
import { bucketsOver, monthsOver, type Offset, offsetOfZone } from '../../history';
import { Problem } from '../../http';
import type { UsageQuery } from './usage-fields';

type Span = readonly [since: number, until: number];

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
/** A year by the hour fits. */
const MAX_BUCKETS = 9000;

const NAMED_WIDTHS = new Map<string, number | 'month'>([
  ['hour', 60 * MINUTE_MS],
  ['day', DAY_MS],
  ['month', 'month'],
  ['1mo', 'month'],
]);

function widthOf(bucket: string): number | 'month' {
  const width = NAMED_WIDTHS.get(bucket.trim().toLowerCase()) ?? parseDuration(bucket) ?? 0;
  if (width === 'month' || (width > 0 && width <= 366 * DAY_MS && width % MINUTE_MS === 0)) {
    return width;
  }
  throw Problem.field(
    'bucket',
    'must be hour, day, month, or whole minutes up to 366d, such as 15m',
  );
}

function monthAround(time: number, offset: Offset): Span {
  const [month] = monthsOver([time, time + 1], offset);
  return month as Span;
}

function spanOf(query: UsageQuery, offset: Offset, now: number): Span {
  if (query.month !== undefined) {
    if (query.since ?? query.until)
      throw Problem.field('month', 'is not taken with since or until');
    return monthAround(Date.parse(`${query.month}-15`), offset);
  }
  // The end of this minute, since a rollup is cheaper to read whole.
  const until = query.until?.getTime() ?? (Math.floor(now / MINUTE_MS) + 1) * MINUTE_MS;
  const since = query.since?.getTime() ?? monthAround(until - 1, offset)[0];
  if (since >= until) throw Problem.field('since', 'must be before until, which is now by default');
  return [since, until];
}

/** The period that a query asks for, and its buckets. */
export function periodOf(query: UsageQuery, now: number): Omit<UsageSearch, 'workspace'> {
  const width = widthOf(query.bucket ?? (query.month ? 'month' : 'day'));
  const offset = offsetOfZone(query.time_zone);
  const period = spanOf(query, offset, now);
  const buckets =
    width === 'month' ? monthsOver(period, offset) : bucketsOver(period, width, offset);
  const starts: number[] = [];
  for (const [start] of buckets) {
    if (starts.push(start) <= MAX_BUCKETS) continue;
    throw Problem.field('bucket', `is too short: it would give more than ${MAX_BUCKETS} buckets`);
  }
  return { since: period[0], until: period[1], starts };
}
