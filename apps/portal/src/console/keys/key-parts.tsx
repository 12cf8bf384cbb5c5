// What operator, producer and workspace keys have in common.
import { Text } from '@mantine/core';
import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Column, TwoLines } from '../../ui/data-table';
import { showSecret } from '../../ui/secret-dialog';
import { Mono, Time } from '../../ui/values';
import type { Action } from '../parts/action-menu';
import { OnPhone } from '../parts/columns';
import { ConfirmChange } from '../parts/confirm-change';

interface Key {
  readonly id: string;
  readonly name: string | null;
}

export const nameOfKey = ({ name, id }: Key): string => name || id;

export const keyColumn = <T extends Key>(onPhone: (key: T) => ReactNode): Column<T> => ({
  title: 'Key',
  cell: (key) => (
    <>
      <TwoLines first={key.name || 'Unnamed'} second={<Mono>{key.id}</Mono>} />
      <OnPhone>{onPhone(key)}</OnPhone>
    </>
  ),
});

export const lastUseColumn = <T extends { last_used_at: string | null }>(): Column<T> => ({
  title: 'Last used',
  width: 150,
  wideOnly: true,
  cell: ({ last_used_at: at }) => (at ? <Time at={at} /> : <Text c="dimmed">Never</Text>),
});

/** The options of a change that creates a key. `use` says what to do with it. */
export const creationOfKey = (
  use: string,
): { subject: string; verb: string; announce: (key: Key & { token: string | null }) => void } => ({
  subject: 'The key',
  verb: 'created',
  announce: (key) =>
    showSecret({
      title: 'The key was created',
      text: use,
      label: 'Key',
      value: key.token ?? '',
      once: true,
    }),
});

type DeleteRoute =
  | 'DELETE /v1/operator-keys/{id}'
  | 'DELETE /v1/producer-keys/{id}'
  | 'DELETE /v1/workspaces/{ws}/keys/{id}';

export const deletionOf = (key: Key, route: DeleteRoute, effect = ''): Action => ({
  label: 'Delete',
  icon: Trash2,
  danger: true,
  dialog: (close) => (
    <ConfirmChange
      danger
      title="Delete this key?"
      text={`“${nameOfKey(key)}” stops working at once. ${effect} This cannot be undone.`}
      action="Delete"
      route={route}
      of={{ path: { id: key.id }, subject: 'The key', verb: 'deleted' }}
      onClose={close}
    />
  ),
});
