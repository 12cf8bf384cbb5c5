import type { Schemas } from '@hookjet/api-types';
import type { ReactNode } from 'react';
import { totalOf } from '../../deliveries/activity';
import { count, duration, figure } from '../../ui/wording';
import classes from './overview.module.css';
import { bytes, percentage, rate, short } from './numbers';

type Overview = Schemas['OverviewView'];
type Status = Schemas['StatusView'];

interface Headline {
  readonly label: string;
  readonly value: string;
  readonly note: string;
  readonly isWorrying?: boolean;
}

const WORRYING = { failedShare: 0.05, lagSeconds: 60, storageShare: 0.8 };

function flow({ data, backlog }: Overview): Headline[] {
  // The last bucket is still running, so the counts cover a little less than the period.
  const span = Math.max(1000, Date.now() - Date.parse(data[0]?.start ?? ''));
  const sum = (of: (bucket: Overview['data'][number]) => number): number =>
    data.reduce((total, bucket) => total + of(bucket), 0);
  const [events, deliveries, failed] = [
    sum((it) => it.events),
    sum(totalOf),
    sum((it) => it.failed),
  ];
  return [
    { label: 'Events', value: short(events), note: rate(events, span) },
    { label: 'Deliveries', value: short(deliveries), note: rate(deliveries, span) },
    {
      label: 'Failed or retrying',
      value: percentage(failed, deliveries),
      note: `${figure(sum((it) => it.dead))} given up`,
      isWorrying: failed > WORRYING.failedShare * deliveries,
    },
    {
      label: 'Backlog now',
      value: short(backlog.pending + backlog.retrying),
      note: `${figure(backlog.retrying)} awaiting a retry`,
    },
  ];
}

const unknown = (label: string): Headline => ({ label, value: '–', note: 'Not known just now' });

function lag({ log, broker }: Partial<Status>): Headline {
  const label = 'Log’s lag';
  if (!log) return unknown(label);
  const unread = broker?.partitions.reduce((total, each) => total + each.unread_events, 0);
  return {
    label,
    value: log.lag_seconds < 1 ? 'None' : duration(1000 * Math.round(log.lag_seconds)),
    note: unread
      ? `${count(unread, 'message')} still to route`
      : `${count(log.lag_messages, 'message')} behind`,
    isWorrying: log.lag_seconds > WORRYING.lagSeconds,
  };
}

function storage({ broker }: Partial<Status>): Headline {
  const label = 'Storage in NATS';
  if (!broker) return unknown(label);
  const { storage_bytes: used, storage_limit_bytes: limit } = broker;
  return {
    label,
    value: bytes(used),
    note: limit ? `${percentage(used, limit)} of ${bytes(limit)}` : 'No known limit',
    isWorrying: limit !== null && used > WORRYING.storageShare * limit,
  };
}

export function Headlines({
  overview,
  status = {},
}: {
  overview: Overview;
  status?: Partial<Status>;
}): ReactNode {
  return (
    <dl className={classes.headlines}>
      {[...flow(overview), lag(status), storage(status)].map(
        ({ label, value, note, isWorrying }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd className={classes.value} data-worrying={isWorrying}>
              {value}
            </dd>
            <dd>{note}</dd>
          </div>
        ),
      )}
    </dl>
  );
}
