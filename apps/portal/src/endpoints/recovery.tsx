import type { Schemas } from '@hookjet/api-types';
import { Button, Progress, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useChange } from '../api/change';
import { LIVE_MS, useRead } from '../api/hooks';
import type { Endpoint } from '../api/types';
import { Confirm } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { TimeField } from '../ui/time-field';
import { count, dateAndTime, DAY, HOUR, MINUTE } from '../ui/wording';
import { useMayChange } from './endpoint';

type Missed = Schemas['MissedView'];
type Recovery = Schemas['RecoveryView'];

export const RECOVER = 'POST /v1/workspaces/{ws}/endpoints/{id}/recover';

function useMissed({ id }: Endpoint, since?: string): UseQueryResult<Missed> {
  return useRead(
    'GET /v1/workspaces/{ws}/endpoints/{id}/missed',
    { path: { id }, query: { since } },
    { refreshMs: (missed) => (missed?.may_find_more ? 10 : 1) * LIVE_MS },
  );
}

const howMany = ({ total, may_find_more }: Missed): string =>
  `${may_find_more ? 'At least ' : ''}${count(total, 'event')}`;

function forecastOf({ data, error }: UseQueryResult<Missed>): string {
  if (!data) return error ? 'The events could not be counted.' : 'Counting the events…';
  if (data.total > 0) return `${howMany(data)} will be sent.`;
  return data.may_find_more
    ? 'The newest failures have been made good. Any older ones will be sent.'
    : 'No event has been missed since then.';
}

const startOfMinute = (time: number): string => new Date(time - (time % MINUTE)).toISOString();

export function RecoverDialog(props: { endpoint: Endpoint; onClose: () => void }): ReactNode {
  const { endpoint, onClose } = props;
  const [openedAt] = useState(Date.now);
  const all = useMissed(endpoint);
  // Once it is sent it is kept, since the recovery itself changes what has been missed.
  const [chosen, choose] = useState<string>();
  const oldest =
    all.data && startOfMinute(all.data.since ? Date.parse(all.data.since) : openedAt - DAY);
  const since = chosen ?? oldest ?? '';
  const missed = useMissed(endpoint, chosen || undefined);
  const recover = useChange(RECOVER, {
    path: { id: endpoint.id },
    subject: 'The recovery',
    verb: 'started',
    onDone: onClose,
  });
  const isAhead = Date.parse(since) > Date.now();
  const start = (): void => {
    if (!since || isAhead) return;
    choose(since);
    recover.submit({ since });
  };
  return (
    <Confirm
      title="Recover missed events"
      text="Every event that never got through is sent again, oldest first and within the rate limit. Nothing that succeeded is repeated."
      action="Recover"
      isWaiting={!since && all.isPending}
      change={recover}
      onConfirm={start}
      onClose={onClose}
    >
      <TimeField
        label="Since"
        description="In your local time. It starts at the oldest event that was missed."
        required
        error={isAhead ? 'Enter a time in the past' : undefined}
        value={since}
        onChange={choose}
      />
      {chosen !== '' && !isAhead && <Text role="status">{forecastOf(missed)}</Text>}
    </Confirm>
  );
}

/** In plain sight for as long as there is something to recover. */
function Offer({ endpoint, onOpen }: { endpoint: Endpoint; onOpen: () => void }): ReactNode {
  const missed = useMissed(endpoint).data;
  if (!missed?.total || !missed.since) return null;
  return (
    <Notice
      tone="warn"
      title={`${howMany(missed)} never got through`}
      text={`Since ${dateAndTime(missed.since)}. Nothing more is tried unless you recover ${missed.total === 1 ? 'it' : 'them'}.`}
    >
      <Button size="xs" mt={4} mr="auto" leftSection={<History size={14} />} onClick={onOpen}>
        Recover missed events
      </Button>
    </Notice>
  );
}

const goesOn = ({ state, retrying }: Recovery): boolean => state === 'running' || retrying > 0;

function titleOf(recovery: Recovery): string {
  if (recovery.state === 'cancelled') return 'The recovery was stopped';
  return goesOn(recovery) ? 'Recovering missed events' : 'The recovery has finished';
}

function tallyOf({ state, since, total, succeeded, retrying, failed }: Recovery): string {
  if (total === 0 && state === 'completed')
    return `There was nothing to send again since ${dateAndTime(since)}.`;
  const parts = [
    `${succeeded.toLocaleString('en')} of ${count(total, 'event')} got through`,
    retrying > 0 && `${count(retrying, 'is', 'are')} being retried`,
    failed > 0 && `${count(failed, 'was', 'were')} given up`,
  ];
  return `Since ${dateAndTime(since)}: ${parts.filter(Boolean).join(', ')}.`;
}

function Tally({ recovery }: { recovery: Recovery }): ReactNode {
  const { state, total, succeeded, failed, retention_cutoff: cutoff } = recovery;
  const outcome = failed > 0 || state === 'cancelled' || cutoff ? 'warn' : 'good';
  const beyond = cutoff
    ? ` Deliveries that ended before ${dateAndTime(cutoff)} are no longer kept, and cannot be sent again.`
    : '';
  return (
    <Notice
      role="status"
      tone={goesOn(recovery) ? 'info' : outcome}
      title={titleOf(recovery)}
      text={tallyOf(recovery) + beyond}
    >
      {goesOn(recovery) && (
        <Progress
          mt={4}
          aria-label="Recovery"
          value={total && (100 * (succeeded + failed)) / total}
        />
      )}
    </Notice>
  );
}

const isOfNote = (recovery: Recovery): boolean =>
  goesOn(recovery) || Date.now() - Date.parse(recovery.created_at) < HOUR;

function refreshOf(recovery: Recovery | undefined): number {
  if (recovery?.state === 'running') return LIVE_MS / 3;
  return recovery && isOfNote(recovery) && recovery.succeeded < recovery.total
    ? LIVE_MS
    : 10 * LIVE_MS;
}

/** The latest recovery, while it goes on or is recent, and the offer of one. */
export function RecoveryProgress({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const { data } = useRead(
    'GET /v1/workspaces/{ws}/endpoints/{id}/recoveries',
    { path: { id: endpoint.id }, query: { limit: 1 } },
    { refreshMs: (page) => refreshOf(page?.data[0]) },
  );
  const recovery = data?.data[0];
  const receives = endpoint.status === 'active' && (endpoint.blocked_by ?? 'paused') === 'paused';
  const isQueuing = recovery?.state === 'running' && recovery.queued < recovery.total;
  const mayRecover = useMayChange(endpoint, RECOVER) && receives && data && !isQueuing;
  return (
    <>
      {recovery && isOfNote(recovery) && <Tally recovery={recovery} />}
      {mayRecover && <Offer endpoint={endpoint} onOpen={() => setAsking(true)} />}
      {isAsking && <RecoverDialog endpoint={endpoint} onClose={() => setAsking(false)} />}
    </>
  );
}
