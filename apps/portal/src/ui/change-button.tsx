import { Button, type ButtonProps, Loader } from '@mantine/core';
import type { MouseEvent, ReactNode } from 'react';
import type { Change } from '../api/change';

interface Props extends ButtonProps {
  readonly 'aria-label'?: string;
}

/** Unlike a disabled button, it keeps the keyboard's focus while it is busy. */
export function BusyButton(props: Props & { isBusy: boolean; onPress: () => void }): ReactNode {
  const { isBusy, onPress, leftSection, ...look } = props;
  // A quick answer can come between the two clicks of a double click.
  const click = ({ detail: clicks }: MouseEvent): void => {
    if (!isBusy && clicks <= 1) onPress();
  };
  return (
    <Button
      aria-disabled={isBusy}
      leftSection={isBusy ? <Loader size={14} color="currentcolor" /> : leftSection}
      onClick={click}
      {...look}
    />
  );
}

/** Makes a change that needs no question first. */
export function ChangeButton<Body>(
  props: Props & { change: Change<Body>; body?: NoInfer<Body> },
): ReactNode {
  const { change, body, ...look } = props;
  return <BusyButton isBusy={change.isUnderWay} onPress={() => change.submit(body)} {...look} />;
}
