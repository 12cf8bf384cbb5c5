import { Button, Text } from '@mantine/core';
import { FastForward } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useChange } from '../../api/change';
import { LIVE_MS, useFresh, useWorkspaceRequest } from '../../api/hooks';
import { reword } from '../../api/site';
import type { Endpoint } from '../../api/types';
import { Confirm } from '../../ui/dialog';
import { Notice } from '../../ui/notice';
import { count } from '../../ui/wording';
import type { Offered } from '../endpoint';
import { showJob } from './endpoint-jobs';

const ROUTE = 'POST /v1/workspaces/{ws}/endpoints/{id}/retry-waiting';
/** Above this, counting them is dear and the exact number matters little. */
const MANY = 2000;

/** How many retries wait. It is 0 for a reader who could not have them sent. */
export function useWaitingRetries({ endpoint: { id }, offer }: Offered): number | undefined {
  const send = useWorkspaceRequest();
  const mayRetry = !offer.retry_refusal;
  const read = async (): Promise<number> =>
    mayRetry ? (await send(ROUTE, { path: { id }, body: { dry_run: true } })).total : 0;
  return useFresh(['waiting retries', id, mayRetry], read, {
    refreshMs: (total = 0) => (total > MANY ? 10 : 1) * LIVE_MS,
  }).data;
}

function forecastOf(waiting: number, { suspended_by, blocked_by, ordered }: Endpoint): string {
  if (waiting === 0) return 'No retry is waiting any more.';
  const all = count(waiting, 'retry', 'retries');
  if (suspended_by) return `${all} will go when sending is resumed.`;
  if (blocked_by === 'paused') return `${all} will go: one first, and the rest if it succeeds.`;
  return ordered ? `${all} will go, and then the events behind.` : `${all} will go.`;
}

export function RetryWaitingDialog(props: Offered & { onClose: () => void }): ReactNode {
  const { endpoint, onClose } = props;
  const waiting = useWaitingRetries(props);
  const retry = useChange(ROUTE, {
    path: { id: endpoint.id },
    subject: 'The retrying',
    verb: 'started',
    onDone: (job) => {
      onClose();
      showJob(job);
    },
  });
  return (
    <Confirm
      title="Retry waiting now"
      text={reword(
        'Each delivery that failed and waits for its next try gets that try now, within the rate limit. It uses up the try, so do this once your server works again.',
      )}
      action="Retry now"
      isDisabled={waiting === 0 && !retry.isInDoubt && !retry.isUnderWay}
      change={retry}
      onConfirm={() => retry.submit({})}
      onClose={onClose}
    >
      {waiting !== undefined && <Text role="status">{forecastOf(waiting, endpoint)}</Text>}
    </Confirm>
  );
}

/** In plain sight for as long as any retry waits. */
export function WaitingRetriesOffer(props: Offered): ReactNode {
  const waiting = useWaitingRetries(props);
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      {!!waiting && (
        <Notice
          tone="warn"
          title={`${count(waiting, 'retry is', 'retries are')} waiting`}
          text={reword(
            'A delivery that fails is tried again by itself, but that can be hours away. If your server works again, there is no need to wait.',
          )}
        >
          <Button
            size="xs"
            mt={4}
            mr="auto"
            leftSection={<FastForward size={14} />}
            onClick={() => setAsking(true)}
          >
            Retry waiting now
          </Button>
        </Notice>
      )}
      {isAsking && <RetryWaitingDialog {...props} onClose={() => setAsking(false)} />}
    </>
  );
}
