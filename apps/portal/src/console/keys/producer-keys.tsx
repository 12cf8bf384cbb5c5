import type { Schemas } from '@hookjet/api-types';
import { Text, TextInput } from '@mantine/core';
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
import { ListField } from '../parts/list-field';
import { useOperator } from '../session/session';
import { creationOfKey, deletionOf, keyColumn, lastUseColumn, nameOfKey } from './key-parts';

type Key = Schemas['ProducerKeyView'];

const CREATE = 'POST /v1/producer-keys';
const DELETE = 'DELETE /v1/producer-keys/{id}';
const WHAT = 'A producer key can publish events, and nothing else.';

function NewKeyDialog({ onClose }: Closable): ReactNode {
  const form = useForm<{ name: string; workspaces: string[] }>({
    initialValues: { name: '', workspaces: [] },
    validate: { name: required('Enter a name') },
  });
  const create = useChange(CREATE, {
    ...creationOfKey('Give it to the service that publishes events.'),
    onRefused: faultsBeside(form),
    onDone: onClose,
  });
  const { name, workspaces } = form.values;
  return (
    <FormDialog
      title="Create a producer key"
      text={WHAT}
      action="Create"
      form={form}
      change={create}
      onConfirm={() =>
        create.submit({ name: name.trim(), workspaces: workspaces.length > 0 ? workspaces : null })
      }
      onClose={onClose}
    >
      <TextInput
        label="Name"
        placeholder="billing-service"
        data-autofocus
        {...form.getInputProps('name')}
      />
      <ListField
        label="Workspaces"
        description="The IDs of those that it may publish to. If empty, all."
        {...form.getInputProps('workspaces')}
      />
    </FormDialog>
  );
}

const reachOf = ({ workspaces }: Key): string =>
  workspaces ? workspaces.join(', ') || 'No workspace' : 'All workspaces';

export function ProducerKeys(): ReactNode {
  const { may } = useOperator();
  const pages = usePages('GET /v1/producer-keys');
  const columns: Column<Key>[] = [
    keyColumn(reachOf),
    {
      title: 'Publishes to',
      wideOnly: true,
      cell: (key) => <Text lineClamp={2}>{reachOf(key)}</Text>,
    },
    lastUseColumn(),
    { ...timeColumn('Created', (key) => key.created_at), widestOnly: true },
    actionsColumn<Key>(nameOfKey, (key) => [
      may(DELETE) && deletionOf(key, DELETE, 'Events that come with it are refused.'),
    ]),
  ];
  const create = may(CREATE) && (
    <DialogButton size="xs" icon={Plus} dialog={(close) => <NewKeyDialog onClose={close} />}>
      Create key
    </DialogButton>
  );
  const empty = (
    <Empty
      icon={KeyRound}
      title="No producer keys yet"
      text="Give one to each service that publishes."
    />
  );
  return (
    <Panel title="Producer keys" hint={WHAT} actions={create} flush>
      <PagedTable label="Producer keys" pages={pages} columns={columns} empty={empty} />
    </Panel>
  );
}
