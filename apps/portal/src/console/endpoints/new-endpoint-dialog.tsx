import { TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useChange } from '../../api/change';
import { nameOf } from '../../endpoints/endpoint';
import { showSecret } from '../../ui/secret-dialog';
import type { Closable } from '../parts/dialog-button';
import { VERBATIM } from '../parts/filters';
import { faultsBeside, FormDialog, required } from '../parts/form-dialog';

export const ADD_ENDPOINT = 'POST /v1/workspaces/{ws}/endpoints';

/** Only what it takes to get events flowing. The portal has the whole form. */
export function NewEndpointDialog({ onClose }: Closable): ReactNode {
  const form = useForm({
    initialValues: { url: '', name: '' },
    validate: { url: required('Enter a URL') },
  });
  const add = useChange(ADD_ENDPOINT, {
    subject: 'The endpoint',
    verb: 'added',
    announce: (endpoint) =>
      showSecret({
        title: 'The endpoint was added',
        text: `The receiver needs this to verify each request to ${nameOf(endpoint)}.`,
        label: endpoint.secret ? 'Signing secret' : 'Public key',
        value: endpoint.secret ?? endpoint.public_key ?? '',
        once: Boolean(endpoint.secret),
      }),
    onRefused: faultsBeside(form),
    onDone: onClose,
  });
  const { url, name } = form.values;
  return (
    <FormDialog
      title="Add an endpoint"
      text="It gets every event of the workspace. For event types, a filter or credentials, use the workspace’s portal."
      action="Add"
      form={form}
      change={add}
      onConfirm={() =>
        add.submit({ url: url.trim(), name: name.trim() || null, scope: 'workspace' })
      }
      onClose={onClose}
    >
      <TextInput
        label="URL"
        description="One on this machine or a private network needs its address in HOOKJET_ALLOW_NETWORKS."
        placeholder="https://example.com/webhooks"
        inputMode="url"
        data-autofocus
        {...VERBATIM}
        {...form.getInputProps('url')}
      />
      <TextInput label="Name" {...form.getInputProps('name')} />
    </FormDialog>
  );
}
