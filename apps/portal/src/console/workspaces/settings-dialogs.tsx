import { Checkbox, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { type BodyOf, type Change, useChange } from '../../api/change';
import { perSecond } from '../../endpoints/rate';
import type { Closable } from '../parts/dialog-button';
import { VERBATIM } from '../parts/filters';
import { edited, faultsBeside, FormDialog, required } from '../parts/form-dialog';
import type { Workspace } from '../parts/workspace';
import { ProfileField } from './profile-field';

export const CHANGE_WORKSPACE = 'PATCH /v1/workspaces/{ws}';

export interface EditProps extends Closable {
  readonly workspace: Workspace;
}

function useSave<Values extends object>(
  form: UseFormReturnType<Values>,
  onDone: () => void,
): Change<BodyOf<typeof CHANGE_WORKSPACE>> {
  const words = { subject: 'The workspace', verb: 'saved' };
  return useChange(CHANGE_WORKSPACE, { ...words, onRefused: faultsBeside(form), onDone });
}

export function SettingsDialog({ workspace, onClose }: EditProps): ReactNode {
  const { name, profile, webhooks_enabled, workspace_scope_enabled } = workspace;
  const external_id = String(workspace.external_id ?? '');
  const form = useForm({
    initialValues: {
      name,
      external_id,
      profile,
      webhooks_enabled,
      workspace_scope_enabled,
      force: false,
    },
    validate: { name: required('Enter a name') },
  });
  const save = useSave(form, onClose);
  const submit = (): void => {
    const typed = form.values.external_id.trim();
    // An envelope carries it as it is stored, so a number must stay one.
    const isNumber = typeof workspace.external_id === 'number' && /^\d{1,15}$/.test(typed);
    const values = { ...form.values, external_id: isNumber ? Number(typed) : typed || null };
    save.submit(edited(form, values));
  };
  return (
    <FormDialog
      title="Edit settings"
      text="A change holds for the events that come after it."
      action="Save"
      form={form}
      change={save}
      onConfirm={submit}
      onClose={onClose}
    >
      <TextInput label="Name" data-autofocus {...form.getInputProps('name')} />
      <TextInput
        label="External ID"
        description="For the profiles whose envelope carries one."
        {...VERBATIM}
        {...form.getInputProps('external_id')}
      />
      <ProfileField {...form.getInputProps('profile')} />
      {form.isDirty('profile') && (
        <Checkbox
          label="Change it even if there are endpoints"
          description="Their receivers may then fail to read or verify what they get."
          {...form.getInputProps('force', { type: 'checkbox' })}
        />
      )}
      <Checkbox
        label="Webhooks"
        description="While they are off, deliveries are cancelled. To have them wait, suspend it."
        {...form.getInputProps('webhooks_enabled', { type: 'checkbox' })}
      />
      <Checkbox
        label="Workspace-wide endpoints"
        description="While they are off, only users’ own endpoints get events."
        {...form.getInputProps('workspace_scope_enabled', { type: 'checkbox' })}
      />
    </FormDialog>
  );
}

const limitIn = (amount: string): number | null => perSecond({ amount, unit: 'a second' });

const faultInLimit = (typed: string): string | null =>
  (limitIn(typed) ?? 1) > 0 ? null : 'Enter a number above 0, or nothing';

export function LimitsDialog({ workspace, onClose }: EditProps): ReactNode {
  const form = useForm({
    initialValues: {
      ingest_limit: String(workspace.ingest_limit ?? ''),
      rate_limit: String(workspace.rate_limit ?? ''),
    },
    validate: { ingest_limit: faultInLimit, rate_limit: faultInLimit },
  });
  const save = useSave(form, onClose);
  const { ingest_limit, rate_limit } = form.values;
  const values = { ingest_limit: limitIn(ingest_limit), rate_limit: limitIn(rate_limit) };
  const look = { placeholder: 'No limit', inputMode: 'decimal' } as const;
  return (
    <FormDialog
      title="Edit limits"
      text="Leave a field empty for no limit."
      action="Save"
      form={form}
      change={save}
      onConfirm={() => save.submit(edited(form, values))}
      onClose={onClose}
    >
      <TextInput
        label="Events a second"
        description="Ten seconds’ worth may come at once. Events past that are refused."
        data-autofocus
        {...look}
        {...form.getInputProps('ingest_limit')}
      />
      <TextInput
        label="Requests a second"
        description="Over all its endpoints. Deliveries past it wait their turn."
        {...look}
        {...form.getInputProps('rate_limit')}
      />
    </FormDialog>
  );
}
