import type { Schemas } from '@hookjet/api-types';
import { Checkbox, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { KeyRound, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChange } from '../../api/change';
import { usePages } from '../../api/pages';
import type { Column } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { Mono } from '../../ui/values';
import { creationOfKey, deletionOf, keyColumn, nameOfKey } from '../keys/key-parts';
import { actionsColumn } from '../parts/action-menu';
import { type Closable, DialogButton } from '../parts/dialog-button';
import { faultsBeside, FormDialog } from '../parts/form-dialog';
import { useOperator } from '../session/session';
import { activationOf, activeColumn, CHANGE } from './activation';
import { UserField } from './user-field';

type Key = Schemas['KeyView'];

const CREATE = 'POST /v1/workspaces/{ws}/keys';
const DELETE = 'DELETE /v1/workspaces/{ws}/keys/{id}';
const WHAT = 'An API key acts as one user, in this workspace only.';

function NewKeyDialog({ onClose }: Closable): ReactNode {
  const form = useForm({
    initialValues: { name: '', user_id: '', admin: false, read_only: false },
  });
  const create = useChange(CREATE, {
    ...creationOfKey('Give it to the customer, to manage their webhooks through the API.'),
    onRefused: faultsBeside(form),
    onDone: onClose,
  });
  return (
    <FormDialog
      title="Create an API key"
      text={WHAT}
      action="Create"
      isDisabled={!form.values.user_id}
      form={form}
      change={create}
      onConfirm={() => create.submit({ ...form.values, name: form.values.name.trim() || null })}
      onClose={onClose}
    >
      <TextInput label="Name" data-autofocus {...form.getInputProps('name')} />
      <UserField form={form} />
      <Checkbox
        label="Admin"
        description="It counts only while its user is an admin too."
        {...form.getInputProps('admin', { type: 'checkbox' })}
      />
      <Checkbox
        label="Read-only"
        description="It changes nothing, and reveals no secret."
        {...form.getInputProps('read_only', { type: 'checkbox' })}
      />
    </FormDialog>
  );
}

const accessOf = ({ admin, read_only }: Key): string =>
  `${admin ? 'Admin' : 'Member'}${read_only ? ', read-only' : ''}`;

export function WorkspaceKeys(): ReactNode {
  const { may } = useOperator();
  const pages = usePages('GET /v1/workspaces/{ws}/keys');
  const columns: Column<Key>[] = [
    keyColumn((key) => `${key.user_id} · ${accessOf(key)}`),
    {
      title: 'User',
      wideOnly: true,
      cell: (key) => (
        <Text truncate>
          <Mono>{key.user_id}</Mono>
        </Text>
      ),
    },
    { title: 'Access', width: 180, wideOnly: true, cell: accessOf },
    activeColumn(),
    actionsColumn<Key>(nameOfKey, (key) => [
      may(CHANGE.key) && activationOf('key', key, `“${nameOfKey(key)}”`),
      may(DELETE) && deletionOf(key, DELETE),
    ]),
  ];
  const create = may(CREATE) && (
    <DialogButton size="xs" icon={Plus} dialog={(close) => <NewKeyDialog onClose={close} />}>
      Create key
    </DialogButton>
  );
  const empty = <Empty icon={KeyRound} title="No API keys yet" text={WHAT} />;
  return (
    <Panel title="API keys" actions={create} flush>
      <PagedTable label="API keys" pages={pages} columns={columns} empty={empty} />
    </Panel>
  );
}
