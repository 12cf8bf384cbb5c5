import { type ReactNode, useEffect } from 'react';
import { useChange } from '../../api/change';
import { useRead } from '../../api/hooks';
import { refresh } from '../../api/query-client';
import { reword } from '../../api/site';
import type { Endpoint, Job } from '../../api/types';
import { useDismissed } from '../../ui/dismissed';
import { JobProgress, type JobWords, pointOut, refreshOfJobs } from '../../ui/job-progress';
import { DAY, HOUR } from '../../ui/wording';
import type { Offered } from '../endpoint';
import { WORDS_OF_KIND } from './job-wording';

type Kind = keyof typeof WORDS_OF_KIND;

/** A replay can take hours, so its reader may not be back before the next day. */
const OUTCOME_SHOWN_MS: Readonly<Record<Kind, number>> = { replay: DAY, retry_waiting: HOUR };
/** As many as can run at one endpoint. */
const LISTED = 50;

/** The endpoint's latest jobs of a kind, newest first. */
export function useJobs({ id }: Endpoint, kind: Kind): readonly Job[] | undefined {
  return useRead(
    'GET /v1/workspaces/{ws}/jobs',
    { query: { endpoint_id: id, kind, limit: LISTED } },
    { refreshMs: (page) => refreshOfJobs(page?.data) },
  ).data?.data;
}

/** For the answer of a route that also takes a dry run. */
export function showJob(answer: Job | { readonly total: number }): void {
  if ('id' in answer) pointOut(answer);
}

function Followed(props: { job: Job; words: JobWords; mayCancel: boolean }): ReactNode {
  const { job, words, mayCancel } = props;
  const dismissed = useDismissed();
  const cancel = useChange('POST /v1/workspaces/{ws}/jobs/{id}/cancel', {
    path: { id: job.id },
    subject: job.kind === 'replay' ? 'The replay' : 'The retrying',
    verb: 'stopped',
    onDone: pointOut,
  });
  const isRunning = job.state === 'running';
  // The chart and the counts are otherwise read seldom.
  useEffect(() => (isRunning ? () => void refresh() : undefined), [isRunning]);
  if (dismissed.has(job.id)) return null;
  return (
    <JobProgress
      job={job}
      cancel={mayCancel ? cancel : undefined}
      onDismiss={() => dismissed.add(job.id)}
      {...words}
      text={words.text && reword(words.text)}
    />
  );
}

function JobsOfKind(props: { endpoint: Endpoint; kind: Kind; mayCancel: boolean }): ReactNode {
  const { endpoint, kind, mayCancel } = props;
  const jobs = useJobs(endpoint, kind) ?? [];
  const endOf = ({ ended_at }: Job): number => (ended_at ? Date.parse(ended_at) : 0);
  const lastEnd = Math.max(Date.now() - OUTCOME_SHOWN_MS[kind], ...jobs.map(endOf));
  return jobs
    .filter((job) => job.state === 'running' || endOf(job) === lastEnd)
    .map((job) => (
      <Followed
        key={job.id}
        job={job}
        words={WORDS_OF_KIND[kind](job, endpoint)}
        mayCancel={mayCancel}
      />
    ));
}

/** Those that are running, and the outcome of the last of each kind while it is recent. */
export function EndpointJobs({ endpoint, offer }: Offered): ReactNode {
  return (
    <>
      <JobsOfKind endpoint={endpoint} kind="replay" mayCancel={!offer.replay_refusal} />
      <JobsOfKind endpoint={endpoint} kind="retry_waiting" mayCancel={!offer.retry_refusal} />
    </>
  );
}
