import { Group, NativeSelect, Text, Tooltip } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { LIVE_MS, useRead } from '../api/hooks';
import type { Bucket } from '../api/types';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import { count, DAY } from '../ui/wording';
import classes from './chart.module.css';
import { PERIOD_OPTIONS, PERIODS, startOf, type Period } from './period';

/** From the bottom up. Failures sit on the axis, where they are easiest to compare. */
const SERIES = [
  { key: 'failed', label: 'failed or retrying', color: 'var(--bad-mark)' },
  { key: 'succeeded', label: 'succeeded', color: 'var(--good-mark)' },
  { key: 'pending', label: 'waiting', color: 'var(--warn-mark)' },
  { key: 'cancelled', label: 'cancelled', color: 'var(--idle-mark)' },
] as const;

const totalOf = (bucket: Bucket): number => SERIES.reduce((sum, { key }) => sum + bucket[key], 0);

function describe(bucket: Bucket): string {
  const when = new Date(bucket.start).toLocaleString(undefined, {
    dateStyle: 'medium',
    timeStyle: 'short',
  });
  const parts = SERIES.filter(({ key }) => bucket[key] > 0).map(({ key, label }) =>
    count(bucket[key], label, label),
  );
  return `${when}: ${parts.join(', ') || 'nothing'}`;
}

function Totals({ buckets }: { buckets: readonly Bucket[] }): ReactNode {
  return (
    <Group gap="4px 20px">
      {SERIES.map(({ key, label, color }, index) => {
        const total = buckets.reduce((sum, bucket) => sum + bucket[key], 0);
        return (
          (total > 0 || index < 2) && (
            <Text key={key} c="dimmed">
              <span className={classes.swatch} style={{ background: color }} />
              <b className={classes.total}>{total.toLocaleString('en')}</b> {label}
            </Text>
          )
        );
      })}
    </Group>
  );
}

function Bars({ buckets, period }: { buckets: readonly Bucket[]; period: Period }): ReactNode {
  const peak = Math.max(0, ...buckets.map(totalOf));
  const format: Intl.DateTimeFormatOptions =
    PERIODS[period].span > DAY ? { month: 'short', day: 'numeric' } : { timeStyle: 'short' };
  const tick = (index: number): string => {
    const bucket = buckets[Math.floor(index)];
    return bucket ? new Date(bucket.start).toLocaleString(undefined, format) : '';
  };
  const busy = buckets.filter(totalOf).map(describe).join('. ');
  return (
    <div role="img" aria-label={`Deliveries over time. ${busy || 'None in this period.'}`}>
      <div className={classes.peak}>{peak > 0 ? peak.toLocaleString('en') : '\u00a0'}</div>
      <div className={classes.bars}>
        {peak === 0 && (
          <Text c="dimmed" m="auto">
            No deliveries in this period
          </Text>
        )}
        {peak > 0 &&
          buckets.map((bucket) => (
            <Tooltip key={bucket.start} label={describe(bucket)} fz="xs">
              <div className={classes.bar}>
                {SERIES.filter(({ key }) => bucket[key] > 0).map(({ key, color }) => (
                  <div
                    key={key}
                    style={{ background: color, height: `${(100 * bucket[key]) / peak}%` }}
                  />
                ))}
              </div>
            </Tooltip>
          ))}
      </div>
      <div className={classes.axis}>
        <span>{tick(0)}</span>
        <span>{tick(buckets.length / 2)}</span>
        <span>Now</span>
      </div>
    </div>
  );
}

export function DeliveryChart({ endpointId }: { endpointId?: string }): ReactNode {
  const [period, setPeriod] = useState<Period>('day');
  const stats = useRead(
    'GET /v1/workspaces/{ws}/deliveries/stats',
    {
      query: {
        endpoint_id: endpointId,
        since: startOf(period, Date.now()),
        bucket: `${PERIODS[period].step}ms`,
      },
    },
    {
      // Counting is dearer than listing, and a long period barely moves.
      refreshMs: (PERIODS[period].span > DAY ? 20 : 3) * LIVE_MS,
      keep: true,
    },
  );
  const picker = (
    <NativeSelect
      aria-label="Chart period"
      size="xs"
      data={PERIOD_OPTIONS}
      value={period}
      onChange={(event) => setPeriod(event.target.value as Period)}
    />
  );
  return (
    <Panel title="Activity" actions={picker}>
      <Loaded query={stats}>
        {({ data }) => (
          <>
            <Totals buckets={data} />
            <Bars buckets={data} period={period} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
