import type { ItemOf } from '@hookjet/api-types';
import { Radio, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { KeyRound, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChange } from '../../api/change';
import { usePages } from '../../api/pages';
import type { Column } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { actionsColumn } from '../parts/action-menu';
import { timeColumn } from '../parts/columns';
import { type Closable, DialogButton } from '../parts/dialog-button';
import { faultsBeside, FormDialog, required } from '../parts/form-dialog';
import { type Role, ROLES, useOperator } from '../session/session';
import { creationOfKey, deletionOf, keyColumn, lastUseColumn, nameOfKey } from './key-parts';

type Key = ItemOf<'GET /v1/operator-keys'>;

const CREATE = 'POST /v1/operator-keys';
const DELETE = 'DELETE /v1/operator-keys/{id}';

function NewKeyDialog({ onClose }: Closable): ReactNode {
  const form = useForm<{ name: string; role: Role }>({
    initialValues: { name: '', role: 'viewer' },
    validate: { name: required('Enter a name') },
  });
  const create = useChange(CREATE, {
    ...creationOfKey('It signs in to this console, and works with the API and the command line.'),
    onRefused: faultsBeside(form),
    onDone: onClose,
  });
  return (
    <FormDialog
      title="Create an operator key"
      text="Give each person and service their own, with the least role that will do."
      action="Create"
      form={form}
      change={create}
      onConfirm={() => create.submit({ ...form.values, name: form.values.name.trim() })}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        description="The audit log names it."
        data-autofocus
        {...form.getInputProps('name')}
      />
      <Radio.Group label="Role" {...form.getInputProps('role')}>
        <Stack gap="xs" mt="xs">
          {Object.entries(ROLES).map(([role, { label, text }]) => (
            <Radio key={role} value={role} label={label} description={text} />
          ))}
        </Stack>
      </Radio.Group>
    </FormDialog>
  );
}

export function OperatorKeys(): ReactNode {
  const { may, key: own } = useOperator();
  const pages = usePages('GET /v1/operator-keys');
  const roleOf = ({ id, role }: Key): string =>
    `${ROLES[role].label}${id === own?.id ? ' (your key)' : ''}`;
  const effectOn = ({ id }: Key): string =>
    id === own?.id
      ? 'It is your own, so you will be signed out.'
      : 'Whoever signed in with it is signed out.';
  const columns: Column<Key>[] = [
    keyColumn(roleOf),
    { title: 'Role', width: 200, wideOnly: true, cell: roleOf },
    lastUseColumn(),
    { ...timeColumn('Created', (key) => key.created_at), widestOnly: true },
    actionsColumn<Key>(nameOfKey, (key) => [may(DELETE) && deletionOf(key, DELETE, effectOn(key))]),
  ];
  const create = may(CREATE) && (
    <DialogButton size="xs" icon={Plus} dialog={(close) => <NewKeyDialog onClose={close} />}>
      Create key
    </DialogButton>
  );
  const empty = (
    <Empty
      icon={KeyRound}
      title="No operator keys yet"
      text="So far there is only the root key, which may do everything. A named key has a role, and shows in the audit log."
    />
  );
  return (
    <Panel
      title="Operator keys"
      hint="Each has a role, in the console and the API."
      actions={create}
      flush
    >
      <PagedTable label="Operator keys" pages={pages} columns={columns} empty={empty} />
    </Panel>
  );
}
