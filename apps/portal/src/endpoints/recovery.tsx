import { Progress, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useChange } from '../api/change';
import { LIVE_MS, useRead } from '../api/hooks';
import type { Endpoint } from '../api/types';
import { Confirm } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { count, dateAndTime, DAY, HOUR, MINUTE } from '../ui/wording';

/** A time as a `datetime-local` field writes it. */
function fieldValue(time: number): string {
  const local = time - new Date(time).getTimezoneOffset() * MINUTE;
  return new Date(local).toISOString().slice(0, 'YYYY-MM-DDThh:mm'.length);
}

export function RecoverDialog(props: { endpoint: Endpoint; onClose: () => void }): ReactNode {
  const { endpoint, onClose } = props;
  const [since, setSince] = useState(() => fieldValue(Date.now() - DAY));
  const recover = useChange('POST /v1/workspaces/{ws}/endpoints/{id}/recover', {
    path: { id: endpoint.id },
    subject: 'The recovery',
    verb: 'started',
    onDone: onClose,
  });
  return (
    <Confirm
      title="Recover missed events"
      text="Every event that never got through is sent again, oldest first and within the rate limit. Nothing that succeeded is repeated."
      action="Recover"
      change={recover}
      onConfirm={() => recover.submit({ since: new Date(since).toJSON() })}
      onClose={onClose}
    >
      <TextInput
        type="datetime-local"
        label="Since"
        description="In your local time"
        required
        max={fieldValue(Date.now())}
        value={since}
        onChange={(event) => setSince(event.target.value)}
      />
    </Confirm>
  );
}

const TITLES = {
  running: 'Recovering missed events',
  completed: 'The recovery has finished',
  cancelled: 'The recovery was stopped',
};

/** The latest recovery, while it runs or is recent. */
export function RecoveryProgress({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { data } = useRead(
    'GET /v1/workspaces/{ws}/endpoints/{id}/recoveries',
    { path: { id: endpoint.id }, query: { limit: 1 } },
    {
      refreshMs: (page) => (page?.data[0]?.state === 'running' ? LIVE_MS / 3 : 10 * LIVE_MS),
    },
  );
  const recovery = data?.data[0];
  if (!recovery) return null;
  const { state, total, succeeded, failed, since, retention_cutoff: cutoff } = recovery;
  if (state !== 'running' && Date.now() - Date.parse(recovery.created_at) > HOUR) return null;

  const outcome = failed > 0 || state === 'cancelled' || cutoff ? 'warn' : 'good';
  const tally = `${succeeded} of ${count(total, 'event')} got through${failed ? `, and ${failed} did not` : ''}.`;
  const text =
    total === 0 && state === 'completed'
      ? `There was nothing to send again since ${dateAndTime(since)}.`
      : `Since ${dateAndTime(since)}: ${tally}`;
  const beyond = cutoff
    ? ` Deliveries that ended before ${dateAndTime(cutoff)} are no longer kept, and cannot be sent again.`
    : '';
  return (
    <Notice
      role="status"
      tone={state === 'running' ? 'info' : outcome}
      title={TITLES[state]}
      text={text + beyond}
    >
      {state === 'running' && (
        <Progress
          mt={4}
          aria-label="Recovery"
          value={total && (100 * (succeeded + failed)) / total}
        />
      )}
    </Notice>
  );
}
