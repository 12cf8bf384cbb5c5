import { Button, Group, Progress } from '@mantine/core';
import { createStore, useStore } from '@mantine/store';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Change } from '../api/change';
import { LIVE_MS } from '../api/hooks';
import type { Job } from '../api/types';
import { ChangeButton } from './change-button';
import { type Explanation, Notice } from './notice';
import type { Tone } from './values';

export const JOB_TONES: Readonly<Record<Job['state'], Tone>> = {
  running: 'info',
  completed: 'good',
  cancelled: 'warn',
  failed: 'bad',
};

const pointedOut = createStore<{ id?: string }>({});

/** Gives the focus to the job that the reader has just started or stopped, since their button goes. */
export const pointOut = ({ id }: Pick<Job, 'id'>): void => pointedOut.setState({ id });

/** How often to read these again. Someone else may start one at any time. */
export const refreshOfJobs = (jobs: readonly Job[] = []): number =>
  jobs.some(({ state }) => state === 'running') ? LIVE_MS / 3 : 10 * LIVE_MS;

export interface JobWords extends Explanation {
  readonly lines?: readonly string[];
  /** In place of its state's. */
  readonly tone?: Tone;
}

interface Props extends JobWords {
  readonly job: Job;
  /** Absent for a reader who may not cancel it. */
  readonly cancel?: Change;
  readonly onDismiss?: () => void;
}

/** How far a job of any kind has come, and then its outcome. */
export function JobProgress({ job, cancel, onDismiss, tone, ...words }: Props): ReactNode {
  const { id, state, done, total } = job;
  const pointed = useStore(pointedOut);
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (pointed.id !== id) return;
    element.current?.focus();
    pointedOut.setState({});
  }, [pointed, id]);
  return (
    <div ref={element} tabIndex={-1} role="status" style={{ outline: 'none' }}>
      <Notice tone={tone ?? JOB_TONES[state]} {...words}>
        {state === 'running' ? (
          <Group gap="sm" mt={4} wrap="nowrap">
            <Progress flex={1} aria-label={words.title} value={total && (100 * done) / total} />
            {cancel && (
              <ChangeButton size="xs" variant="default" change={cancel}>
                Stop
              </ChangeButton>
            )}
          </Group>
        ) : (
          onDismiss && (
            <Button size="xs" variant="default" mt={4} mr="auto" onClick={onDismiss}>
              Dismiss
            </Button>
          )
        )}
      </Notice>
    </div>
  );
}
