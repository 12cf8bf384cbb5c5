import { Button } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { UseQueryResult } from '@tanstack/react-query';
import { Repeat } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ApiError } from '../../api/api-error';
import { useChange } from '../../api/change';
import { useRules } from '../../api/hooks';
import { Confirm } from '../../ui/dialog';
import { Notice } from '../../ui/notice';
import { DAY, duration, MINUTE } from '../../ui/wording';
import type { Offered } from '../endpoint';
import { showJob } from './endpoint-jobs';
import { leftOutIn, skippedWords } from './job-wording';
import { errorsIn, inputOf, type ReplayChoice } from './replay-choice';
import { howMany, type ReplayCount, REPLAYS, useReplayCount } from './replay-count';
import { ReplayFields } from './replay-fields';

const TYPING_MS = 300;

const HOW =
  'They go oldest first, with their original IDs, if its event types and filter take them now.';
const WORDS = {
  replay: {
    title: 'Replay past events',
    text: `Sends stored events to this endpoint. Unlike a recovery, it includes those that were never sent here. ${HOW}`,
    action: 'Replay',
  },
  backfill: {
    title: 'Send earlier events',
    text: `Replays events from before this endpoint was created, so your server must be ready for them. ${HOW}`,
    action: 'Send',
  },
};

function* notesOn(found: ReplayCount, { endpoint, offer }: Offered): Iterable<string> {
  const skipped = Number(found.counts.skipped ?? 0);
  const takesMs = offer.pace ? (1000 * found.total) / offer.pace : 0;
  if (takesMs > MINUTE) yield `At its rate limit, that takes ${duration(takesMs)} or more.`;
  if (endpoint.suspended_by && found.total > 0) yield 'They wait until sending is resumed.';
  if (skipped > 0) yield skippedWords(skipped);
  yield* leftOutIn(found.counts);
}

function Forecast({
  query,
  ...props
}: Offered & { query: UseQueryResult<ReplayCount> }): ReactNode {
  const { data, error } = query;
  if (data) {
    const none = data.may_find_more
      ? 'None has been found yet, but the replay would look further'
      : 'There is nothing to send';
    const title = data.total > 0 ? `${howMany(data)} will be sent` : none;
    return (
      <Notice
        tone={data.total > 0 ? 'info' : 'idle'}
        title={title}
        text={[...notesOn(data, props)].join(' ')}
      />
    );
  }
  if (!error) return <Notice tone="idle" title="Counting the events…" />;
  return (
    <Notice tone="bad" title="The events could not be counted" text={error.message}>
      <Button size="xs" variant="default" mt={4} mr="auto" onClick={() => void query.refetch()}>
        Count again
      </Button>
    </Notice>
  );
}

/** The API's word on a type or pattern that was typed. */
function faultInTypes(error: Error | null, { types = [] }: ReplayChoice): string | undefined {
  for (const { location, message } of error instanceof ApiError ? error.faults : []) {
    const found = /^event_types(?:\[(\d+)\])?/.exec(location);
    if (found) return `${types[Number(found[1])] ?? 'The list'} ${message}`;
  }
  return undefined;
}

interface Props extends Offered {
  /** It is only for the events from before the endpoint was created. */
  readonly isBackfill?: boolean;
  readonly onClose: () => void;
}

/** Nothing can be started until the count of that very choice is on the screen. */
export function ReplayDialog({ isBackfill = false, onClose, ...offered }: Props): ReactNode {
  const { endpoint } = offered;
  const reachesFar = useRules().log_retention_ms > DAY;
  const [openedAt] = useState(Date.now);
  const [choice, setChoice] = useState<ReplayChoice>({
    period: reachesFar && !isBackfill ? 'day' : 'kept',
    since: new Date(openedAt - DAY - (openedAt % MINUTE)).toISOString(),
    until: '',
    only: 'missing',
  });
  const [settled] = useDebouncedValue(choice, TYPING_MS);
  const errors = errorsIn(choice, Date.now());
  const isSound = Object.keys(errors).length === 0;
  const input = inputOf(choice, openedAt, isBackfill ? endpoint.created_at : undefined);
  const query = useReplayCount(endpoint, isSound && settled === choice ? input : undefined);
  const types = errors.types ?? faultInTypes(query.error, choice);
  const replay = useChange(REPLAYS, {
    path: { id: endpoint.id },
    subject: 'The replay',
    verb: 'started',
    onDone: (job) => {
      onClose();
      showJob(job);
    },
  });
  const found = query.data;
  const mayStart = replay.isInDoubt || Boolean(found && (found.total > 0 || found.may_find_more));
  return (
    <Confirm
      {...WORDS[isBackfill ? 'backfill' : 'replay']}
      size="lg"
      isDisabled={!mayStart}
      change={replay}
      onConfirm={() => mayStart && replay.submit(input)}
      onClose={onClose}
    >
      <ReplayFields
        endpointId={endpoint.id}
        choice={choice}
        errors={{ ...errors, types }}
        isBackfill={isBackfill}
        onChange={(change) => setChoice({ ...choice, ...change })}
      />
      <div role="status">{isSound && !types && <Forecast query={query} {...offered} />}</div>
    </Confirm>
  );
}

/** For an admin at a member's endpoint, where there is no menu, since they can change nothing. */
export function ReplayButton(props: Offered): ReactNode {
  const [isAsking, setAsking] = useState(false);
  if (props.offer.replay_refusal) return null;
  return (
    <>
      <Button variant="default" leftSection={<Repeat size={14} />} onClick={() => setAsking(true)}>
        Replay past events
      </Button>
      {isAsking && <ReplayDialog {...props} onClose={() => setAsking(false)} />}
    </>
  );
}
