import { Button, Group, Stack } from '@mantine/core';
import { useStore } from '@mantine/store';
import { useEffect, type ComponentProps, type ReactNode } from 'react';
import type { ChangeState } from '../api/change';
import {
  forget,
  isAwaitingAnswer,
  isUnderWay,
  type OpenChange,
  openChanges,
  shownChanges,
  submit,
} from '../api/open-changes';
import { useWarningOnLeaving } from './leaving';
import { Notice } from './notice';

const ONCE = 'It will not be done twice.';

function wordsFor({ of, progress }: OpenChange): ComponentProps<typeof Notice> | undefined {
  const done = `${of.subject} was ${of.verb}`;
  const whether = `whether ${done.charAt(0).toLowerCase()}${done.slice(1)}`;
  switch (progress.kind) {
    case 'repeating':
      return { tone: 'info', title: 'No answer yet', text: `Asking again ${whether}. ${ONCE}` };
    case 'unknown':
      return {
        tone: 'warn',
        title: `It is not known ${whether}`,
        text: `${progress.error.message} Try again to find out. ${ONCE}`,
      };
    case 'refused':
      return {
        tone: 'bad',
        title: `${of.subject} was not ${of.verb}`,
        text: progress.error.message,
      };
    case 'answer-lost':
      return {
        tone: 'warn',
        title: `${done}, but the answer was lost`,
        text: 'If that held a new secret, reveal it on the endpoint’s page, or rotate it.',
      };
    case 'done-earlier':
      return {
        tone: 'warn',
        title: `${done} by your earlier try`,
        text: 'What you changed after that try was not part of it.',
      };
    default:
      return undefined;
  }
}

function Told(props: { target: string; change: OpenChange; dismissable?: boolean }): ReactNode {
  const { target, change, dismissable } = props;
  const words = wordsFor(change);
  if (!words) return null;
  const isSettled = !isUnderWay(change);
  const isUnknown = change.progress.kind === 'unknown';
  return (
    <Notice role={isSettled ? 'alert' : 'status'} {...words}>
      {isSettled && (isUnknown || dismissable) && (
        <Group gap="xs" mt={4}>
          {isUnknown && (
            <Button size="xs" onClick={() => submit(target, change.of, change.submission.parts)}>
              Try again
            </Button>
          )}
          {dismissable && (
            <Button size="xs" variant="default" onClick={() => forget(target)}>
              Dismiss
            </Button>
          )}
        </Group>
      )}
    </Notice>
  );
}

/** What has become of a change, in the dialog or form that made it. */
export function ChangeNotice({ change: { target } }: { change: ChangeState }): ReactNode {
  const change = useStore(openChanges)[target];
  useEffect(() => {
    shownChanges.setState((all) => ({ ...all, [target]: true }));
    return () => {
      shownChanges.setState((all) => ({ ...all, [target]: false }));
      // What the reader has seen goes with the dialog. A doubt stays until it is settled.
      const left = openChanges.getState()[target];
      if (left && !isUnderWay(left) && left.progress.kind !== 'unknown') forget(target);
    };
  }, [target]);
  return change && <Told target={target} change={change} />;
}

/** The same for the changes that have no dialog or form on the screen. */
export function OtherChanges(): ReactNode {
  const shown = useStore(shownChanges);
  const all = Object.entries(useStore(openChanges));
  useWarningOnLeaving(
    all.some(([, change]) => isAwaitingAnswer(change) || change.progress.kind === 'unknown'),
  );
  const others = all.filter(([target, change]) => !shown[target] && wordsFor(change));
  if (others.length === 0) return null;
  return (
    <Stack gap="xs" mb="md">
      {others.map(([target, change]) => (
        <Told key={target} target={target} change={change} dismissable />
      ))}
    </Stack>
  );
}
