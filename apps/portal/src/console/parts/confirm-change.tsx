import type { Route } from '@hookjet/api-types';
import type { ReactNode } from 'react';
import { type BodyOf, type ChangeOptions, useChange } from '../../api/change';
import type { PathOf } from '../../api/hooks';
import { Confirm } from '../../ui/dialog';
import type { Closable } from './dialog-button';

interface Props<R extends Route> extends Closable {
  readonly title: string;
  readonly text: string;
  readonly action: string;
  readonly danger?: boolean;
  readonly route: R;
  readonly of: NoInfer<ChangeOptions<R> & PathOf<R>>;
  readonly body?: NoInfer<BodyOf<R>>;
}

/** A change that needs a question, but no field. */
export function ConfirmChange<R extends Route>({
  route,
  of,
  body,
  ...dialog
}: Props<R>): ReactNode {
  const change = useChange<R>(route, { ...of, onDone: dialog.onClose });
  return <Confirm {...dialog} change={change} onConfirm={() => change.submit(body)} />;
}
