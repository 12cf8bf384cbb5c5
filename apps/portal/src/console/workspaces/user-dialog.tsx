import { Checkbox, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useChange } from '../../api/change';
import type { Closable } from '../parts/dialog-button';
import { VERBATIM } from '../parts/filters';
import { edited, errorsIfTaken, faultInId, faultsBeside, FormDialog } from '../parts/form-dialog';
import { useCurrentWorkspace } from '../parts/workspace';
import { CHANGE } from './activation';
import type { User } from './user-field';

export const ADD_USER = 'PUT /v1/workspaces/{ws}/users/{user}';

/** Without a `user`, it adds one. */
export function UserDialog({ user, onClose }: Closable & { user?: User }): ReactNode {
  const form = useForm({
    initialValues: {
      user: user?.id ?? '',
      name: user?.name ?? '',
      email: user?.email ?? '',
      admin: user?.admin ?? false,
    },
    validate: { user: faultInId },
  });
  const path = { ws: useCurrentWorkspace().id, user: form.values.user.trim() };
  const save = useChange(user ? CHANGE.user : ADD_USER, {
    path,
    subject: 'The user',
    verb: user ? 'saved' : 'added',
    onRefused: faultsBeside(form),
    onDone: onClose,
  });
  const { name, email, admin } = form.values;
  const values = { name: name.trim() || null, email: email.trim() || null, admin };
  const taken = { user: 'A user has this ID' };
  return (
    <FormDialog
      title={user ? 'Edit user' : 'Add a user'}
      text="Portal links and API keys act as a user, and events can name one as a recipient."
      action={user ? 'Save' : 'Add'}
      form={form}
      change={save}
      check={
        user ? undefined : () => errorsIfTaken('GET /v1/workspaces/{ws}/users/{user}', path, taken)
      }
      onConfirm={() => save.submit(edited(form, values))}
      onClose={onClose}
    >
      {!user && (
        <TextInput
          label="ID"
          description="Your own ID for them. It cannot change."
          data-autofocus
          {...VERBATIM}
          {...form.getInputProps('user')}
        />
      )}
      <TextInput label="Name" data-autofocus={user && true} {...form.getInputProps('name')} />
      <TextInput
        label="Email address"
        inputMode="email"
        {...VERBATIM}
        {...form.getInputProps('email')}
      />
      <Checkbox
        label="Admin"
        description="Manages the workspace’s endpoints, and sees everyone’s."
        {...form.getInputProps('admin', { type: 'checkbox' })}
      />
    </FormDialog>
  );
}
