import { Button, type ButtonProps } from '@mantine/core';
import type { MouseEvent, ReactNode } from 'react';
import type { Change } from '../api/change';

interface Props<Body> extends ButtonProps {
  readonly change: Change<Body>;
  readonly body?: NoInfer<Body>;
  readonly 'aria-label'?: string;
}

/** Makes a change that needs no question first. */
export function ChangeButton<Body>({ change, body, ...props }: Props<Body>): ReactNode {
  // A quick answer can come between the two clicks of a double click.
  const click = ({ detail: clicks }: MouseEvent): void => {
    if (clicks <= 1) change.submit(body);
  };
  return <Button loading={change.isUnderWay} onClick={click} {...props} />;
}
