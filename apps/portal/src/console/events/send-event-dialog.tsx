import { NativeSelect, Textarea, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { useEffect, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useCatalog, useTypeTexts } from '../../api/catalog';
import { useChange } from '../../api/change';
import type { EventType } from '../../api/types';
import { eventHref } from '../hrefs';
import type { Closable } from '../parts/dialog-button';
import { VERBATIM } from '../parts/filters';
import { faultsBeside, FormDialog, required } from '../parts/form-dialog';
import { useCurrentWorkspace } from '../parts/workspace';

export const PUBLISH = 'POST /v1/events';

interface Draft {
  type: string;
  reference: string;
  data: string;
}

function faultInData(text: string): string | null {
  try {
    const data: unknown = JSON.parse(text);
    return data instanceof Object && !Array.isArray(data) ? null : 'Must be a JSON object';
  } catch {
    return 'Is not valid JSON';
  }
}

/** The data goes as it was typed, since parsing it could round its numbers. */
function eventText(workspace: string, { type, reference, data }: Draft): string {
  const names = { workspace, type: type.trim(), reference: reference.trim() || undefined };
  return `${JSON.stringify(names).slice(0, -1)},"data":${data.trim()}}`;
}

/** Choosing a type fills in its example. */
function CatalogField({
  form,
  catalog,
}: {
  form: UseFormReturnType<Draft>;
  catalog: readonly EventType[];
}): ReactNode {
  const names = catalog.map(({ name }) => name);
  const type = names.includes(form.values.type) ? form.values.type : (names[0] ?? '');
  const texts = useTypeTexts(type).data;
  const { setValues } = form;
  useEffect(() => setValues({ type, data: texts?.example ?? '{}' }), [type, texts, setValues]);
  return <NativeSelect label="Event type" data={names} {...form.getInputProps('type')} />;
}

/** Publishes to the current workspace, and then opens the event's page. */
export function SendEventDialog({ onClose }: Closable): ReactNode {
  const workspace = useCurrentWorkspace();
  const [, navigate] = useLocation();
  const catalog = useCatalog();
  const form = useForm<Draft>({
    initialValues: { type: '', reference: '', data: '{\n  "total": 4200\n}' },
    validate: { type: required('Enter an event type'), data: faultInData },
  });
  const publish = useChange(PUBLISH, {
    subject: 'The event',
    verb: 'accepted',
    // A fault in the data names its place there, which the field alone would not.
    onRefused: (error) =>
      !error.faults.some(({ location }) => /^data./.test(location)) && faultsBeside(form)(error),
    onDone: ({ id }) => navigate(eventHref(workspace.id, id)),
  });
  return (
    <FormDialog
      title="Send an event"
      text="This is a real event. Each of the workspace’s endpoints that takes its type gets it."
      action="Send"
      size="lg"
      isWaiting={catalog.isPending}
      form={form}
      change={publish}
      onConfirm={() => publish.submit(eventText(workspace.id, form.values))}
      onClose={onClose}
    >
      {catalog.data?.length ? (
        <CatalogField form={form} catalog={catalog.data} />
      ) : (
        <TextInput
          label="Event type"
          placeholder="invoice.paid"
          data-autofocus
          {...VERBATIM}
          {...form.getInputProps('type')}
        />
      )}
      <TextInput
        label="Reference"
        description="Your own name for the thing concerned, to search by."
        placeholder="INV-1042"
        {...VERBATIM}
        {...form.getInputProps('reference')}
      />
      <Textarea
        label="Data"
        rows={6}
        resize="vertical"
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
        {...VERBATIM}
        {...form.getInputProps('data')}
      />
    </FormDialog>
  );
}
