import type { Endpoint, Job } from '../../api/types';
import type { JobWords } from '../../ui/job-progress';
import { count } from '../../ui/wording';

/** Why a replay leaves out an event that the endpoint would take. */
const LEFT_OUT: Readonly<Record<string, string>> = {
  unavailable: 'cannot be replayed, because the original is no longer kept',
  withheld: 'for this endpoint’s owner alone can be sent only by a replay that the owner starts',
  unfit: 'cannot be sent in this endpoint’s format',
};

/** From the `counts` of a replay, or of its dry run. */
export const leftOutIn = (counts: Readonly<Record<string, unknown>>): string[] =>
  Object.entries(LEFT_OUT).flatMap(([name, why]) =>
    counts[name] ? `${count(Number(counts[name]), 'event')} ${why}.` : [],
  );

export const skippedWords = (amount: number): string =>
  `${count(amount, 'event is', 'events are')} left out, such as those that it has had or does not take.`;

const retries = (amount: number): string => count(amount, 'retry', 'retries');
const were = (amount: number): string => (amount === 1 ? 'was' : 'were');

/** What follows it in brackets is a code. */
export const reasonOf = ({ reason }: Job): string =>
  reason ? `${reason.replace(/ \(\w+\)$/, '')}. ` : '';

function replayWords(job: Job, { suspended_by }: Endpoint): JobWords {
  const { state, done, total } = job;
  const lines = leftOutIn(job.counts);
  const soFar = `${done.toLocaleString('en')} of ${count(total, 'event')}`;
  const cutShort = `${reasonOf(job)}${soFar} had been queued for sending. To send the rest, replay those that are missing.`;
  switch (state) {
    case 'running': {
      const next = suspended_by
        ? 'It goes on when sending is resumed.'
        : 'It keeps pace with your server, slows down while that fails, and goes on if you leave this page.';
      return {
        title: 'Replaying past events',
        text: `${soFar} queued for sending. ${next}`,
        lines,
      };
    }
    case 'cancelled':
      return { title: 'The replay was stopped', text: cutShort, lines };
    case 'failed':
      return { title: 'The replay could not finish', text: cutShort, lines };
    case 'completed': {
      const text = done
        ? `${count(done, 'event')} ${were(done)} sent. The log below shows your server’s answers; any failure is retried as usual.`
        : 'There was nothing to send.';
      const tone = lines.length > 0 ? 'warn' : undefined;
      return { title: 'The replay has finished', text, lines, tone };
    }
  }
}

function retryWords(job: Job, { suspended_by }: Endpoint): JobWords {
  const { state, done, total } = job;
  const soFar = `${done.toLocaleString('en')} of ${retries(total)}`;
  if (state === 'running') return { title: 'Bringing retries forward', text: `${soFar} so far.` };
  if (state !== 'completed') {
    const text = `${reasonOf(job)}At least ${soFar} had been. The rest keep their scheduled times.`;
    return { title: 'Not all retries were brought forward', text };
  }
  const text = suspended_by
    ? 'They go when sending is resumed.'
    : 'The log below shows your server’s answers. Any that fails again waits for its next try.';
  return { title: `${retries(done)} ${were(done)} brought forward`, text };
}

export const WORDS_OF_KIND = { replay: replayWords, retry_waiting: retryWords };
