import type { Schemas } from '@hookjet/api-types';
import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { explainFailure } from '../../deliveries/explanations';
import { TwoLines } from '../../ui/data-table';
import { Status, type StatusProps, Time } from '../../ui/values';
import { figure } from '../../ui/wording';

type Health = Pick<
  Schemas['TroubledEndpoint'],
  'health' | 'failure' | 'waiting' | 'disabled_reason'
>;
type Reason = Schemas['TroubledWorkspace']['reasons'][number];

export const TROUBLES: Readonly<Record<Health['health'][number], StatusProps>> = {
  failing: { tone: 'bad', label: 'Failing' },
  paused: { tone: 'warn', label: 'Paused' },
  backlogged: { tone: 'warn', label: 'Backlogged' },
  disabled: { tone: 'idle', label: 'Off' },
};

const REASONS: Readonly<Record<Reason, StatusProps>> = {
  ...TROUBLES,
  disabled: { tone: 'idle', label: 'Endpoint off' },
  suspended: { tone: 'warn', label: 'Suspended' },
  refusals: { tone: 'warn', label: 'Refusals' },
};

function Statuses({ of }: { of: readonly StatusProps[] }): ReactNode {
  return (
    <Group gap={4}>
      {of.map((status) => (
        <Status key={status.label} {...status} />
      ))}
    </Group>
  );
}

export function Troubles({ health }: Pick<Health, 'health'>): ReactNode {
  return <Statuses of={health.map((trouble) => TROUBLES[trouble])} />;
}

export function Reasons({ of }: { of: readonly Reason[] }): ReactNode {
  return <Statuses of={of.map((reason) => REASONS[reason])} />;
}

const WHY_OFF = {
  manual: 'Turned off by hand',
  failing: 'It kept failing',
  gone: 'It answered 410 Gone',
};

/** What is wrong, since when, and how much waits for it. */
export function Symptoms({ failure, waiting, disabled_reason }: Health): ReactNode {
  const what = disabled_reason
    ? WHY_OFF[disabled_reason]
    : failure && explainFailure(failure.error_code, null).short;
  const since = failure && !disabled_reason && (
    <>
      Began <Time at={failure.since} />
    </>
  );
  const queue = waiting > 0 && `${figure(waiting)} waiting`;
  if (!what) return queue;
  return (
    <TwoLines
      first={what}
      second={
        <>
          {since}
          {since && queue && ' · '}
          {queue}
        </>
      }
    />
  );
}
