import { Button, Group, Stack } from '@mantine/core';
import { useStore } from '@mantine/store';
import { useEffect, type ComponentProps, type ReactNode } from 'react';
import type { ChangeState } from '../api/change';
import {
  forget,
  isAwaitingAnswer,
  isInDoubt,
  isUnderWay,
  leave,
  type OpenChange,
  openChanges,
  shownChanges,
  tryAgain,
} from '../api/open-changes';
import { site } from '../api/site';
import { useWarningOnLeaving } from './leaving';
import { Notice } from './notice';

const ONCE = 'It will not be done twice.';

function wordsFor({
  of,
  submission,
  progress,
}: OpenChange): ComponentProps<typeof Notice> | undefined {
  const done = `${of.subject} was ${of.verb}`;
  const whether = `whether ${done.charAt(0).toLowerCase()}${done.slice(1)}`;
  const isAskedAgain = progress.kind === 'sending' && submission.isDoubted;
  if (isAskedAgain || progress.kind === 'repeating')
    return { tone: 'info', title: 'No answer yet', text: `Asking again ${whether}. ${ONCE}` };
  switch (progress.kind) {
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
        text: site().ifSecretLost,
      };
    case 'overtaken':
      return {
        tone: 'warn',
        title: `${done} when you first tried`,
        text: 'Since then the endpoint has been given another secret, or deleted, so the one from that try is not shown.',
      };
    default:
      return undefined;
  }
}

interface Props {
  readonly place: string;
  readonly change: OpenChange;
  /** Not in the dialog or form that made it. */
  readonly isApart?: boolean;
}

function Told({ place, change, isApart }: Props): ReactNode {
  const words = wordsFor(change);
  if (!words) return null;
  const isSettled = !isUnderWay(change);
  return (
    <Notice role={isSettled ? 'alert' : 'status'} takesFocus={isSettled && !isApart} {...words}>
      {isSettled && (isInDoubt(change) || isApart) && (
        <Group gap="xs" mt={4}>
          {isInDoubt(change) && (
            <Button size="xs" onClick={() => tryAgain(place)}>
              Try again
            </Button>
          )}
          {isApart && (
            <Button size="xs" variant="default" onClick={() => forget(place)}>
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
      leave(target);
    };
  }, [target]);
  return change && <Told place={target} change={change} />;
}

/** The same for the changes that have no dialog or form on the screen. */
export function OtherChanges(): ReactNode {
  const shown = useStore(shownChanges);
  const all = Object.entries(useStore(openChanges));
  useWarningOnLeaving(all.some(([, change]) => isAwaitingAnswer(change) || isInDoubt(change)));
  const others = all.filter(([place, change]) => !shown[place] && wordsFor(change));
  if (others.length === 0) return null;
  return (
    <Stack gap="xs" mb="md" pos="sticky" top={8} style={{ zIndex: 1 }}>
      {others.map(([place, change]) => (
        <Told key={place} place={place} change={change} isApart />
      ))}
    </Stack>
  );
}
