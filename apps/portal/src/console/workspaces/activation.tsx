// A workspace's users and keys are each active or deactivated.
import { Power } from 'lucide-react';
import type { Column } from '../../ui/data-table';
import { Status } from '../../ui/values';
import type { Action } from '../parts/action-menu';
import { ConfirmChange } from '../parts/confirm-change';

interface Holder {
  readonly id: string;
  readonly active: boolean;
}

export const CHANGE = {
  user: 'PATCH /v1/workspaces/{ws}/users/{user}',
  key: 'PATCH /v1/workspaces/{ws}/keys/{id}',
} as const;

export const activeColumn = <T extends Holder>(): Column<T> => ({
  title: 'Status',
  width: 132,
  cell: ({ active }) =>
    active ? <Status tone="good" label="Active" /> : <Status tone="idle" label="Deactivated" />,
});

/** `affected` starts a sentence about what will stop, or work again. */
export function activationOf(
  kind: keyof typeof CHANGE,
  { id, active }: Holder,
  affected: string,
): Action {
  const label = active ? 'Deactivate' : 'Activate';
  return {
    label,
    icon: Power,
    dialog: (close) => (
      <ConfirmChange
        title={`${label} this ${kind}?`}
        text={`${affected} will ${active ? `stop working until the ${kind} is activated again` : 'work again'}.`}
        action={label}
        route={CHANGE[kind]}
        of={{
          path: { id, user: id },
          subject: `The ${kind}`,
          verb: `${label.toLowerCase()}d`,
        }}
        body={{ active: !active }}
        onClose={close}
      />
    ),
  };
}
