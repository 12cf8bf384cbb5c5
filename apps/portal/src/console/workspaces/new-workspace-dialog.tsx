import { TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useChange } from '../../api/change';
import type { Closable } from '../parts/dialog-button';
import { VERBATIM } from '../parts/filters';
import { errorsIfTaken, faultInId, faultsBeside, FormDialog } from '../parts/form-dialog';
import type { Workspace } from '../parts/workspace';
import { ProfileField } from './profile-field';

export const CREATE_WORKSPACE = 'PUT /v1/workspaces/{ws}';

interface Props extends Closable {
  readonly onCreated?: (workspace: Workspace) => void;
}

export function NewWorkspaceDialog({ onClose, onCreated }: Props): ReactNode {
  const form = useForm({
    initialValues: { ws: '', name: '', profile: 'standard' },
    validate: { ws: faultInId },
  });
  const { ws, name, profile } = form.values;
  const path = { ws: ws.trim() };
  const create = useChange(CREATE_WORKSPACE, {
    path,
    subject: 'The workspace',
    verb: 'created',
    onRefused: faultsBeside(form),
    onDone: (workspace) => {
      onClose();
      onCreated?.(workspace);
    },
  });
  return (
    <FormDialog
      title="Create a workspace"
      text="A workspace is one of your customers, with its users and endpoints."
      action="Create"
      form={form}
      change={create}
      check={() =>
        errorsIfTaken('GET /v1/workspaces/{ws}', path, { ws: 'A workspace has this ID' })
      }
      onConfirm={() => create.submit({ name: name.trim() || undefined, profile: profile.trim() })}
      onClose={onClose}
    >
      <TextInput
        label="ID"
        description="Your own ID for the customer, which events name. It cannot change."
        placeholder="acme"
        data-autofocus
        {...VERBATIM}
        {...form.getInputProps('ws')}
      />
      <TextInput label="Name" description="If empty, the ID." {...form.getInputProps('name')} />
      <ProfileField {...form.getInputProps('profile')} />
    </FormDialog>
  );
}
