import { Checkbox, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useDebouncedValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useFresh, useRead } from '../../api/hooks';
import { request } from '../../api/request';
import type { Endpoint } from '../../api/types';
import { nameOf } from '../../endpoints/endpoint';
import { TimeField } from '../../ui/time-field';
import { VERBATIM } from '../parts/filters';
import { ListField } from '../parts/list-field';
import type { Selection } from './selection';

const TYPING_MS = 300;
const ALL = { query: { limit: 250 } };

interface Props {
  readonly form: UseFormReturnType<Selection>;
}

function ReplayTarget({ form }: Props): ReactNode {
  const [ws] = useDebouncedValue(form.values.ws.trim(), TYPING_MS);
  const read = async (): Promise<readonly Endpoint[]> =>
    ws ? (await request('GET /v1/workspaces/{ws}/endpoints', { ...ALL, path: { ws } })).data : [];
  const { data: endpoints = [], error } = useFresh(['endpoints of', ws], read, {});
  const options = endpoints.map((endpoint) => ({ value: endpoint.id, label: nameOf(endpoint) }));
  return (
    <>
      <TextInput
        label="Workspace ID"
        {...VERBATIM}
        {...form.getInputProps('ws')}
        error={error?.message ?? form.errors.ws}
        onChange={({ target }) => form.setValues({ ws: target.value, id: '' })}
      />
      <NativeSelect
        label="Endpoint"
        data={[{ value: '', label: 'Choose one' }, ...options]}
        {...form.getInputProps('id')}
      />
    </>
  );
}

function Origin({ form, isReplay }: Props & { isReplay: boolean }): ReactNode {
  const keys = useRead('GET /v1/producer-keys', ALL).data?.data ?? [];
  const sources = useRead('GET /v1/sources', ALL).data?.data ?? [];
  const any = { value: '', label: 'Any' };
  return (
    <>
      {keys.length > 0 && (
        <NativeSelect
          label="Producer key"
          data={[any, ...keys.map(({ id, name }) => ({ value: id, label: name }))]}
          {...form.getInputProps('producer_key_id')}
        />
      )}
      {sources.length > 0 && !isReplay && (
        <NativeSelect
          label="Source"
          data={[any, ...sources.map(({ name }) => name)]}
          {...form.getInputProps('source')}
        />
      )}
    </>
  );
}

export function SelectionFields({ form, isReplay }: Props & { isReplay: boolean }): ReactNode {
  const time = (name: 'since' | 'until', label: string): ReactNode => (
    <TimeField
      label={label}
      description="When it was accepted, in your local time."
      value={form.values[name]}
      error={form.errors[name]}
      onChange={(value) => form.setFieldValue(name, value)}
    />
  );
  return (
    <>
      {!isReplay && (
        <ListField
          label="Workspaces"
          description="Their IDs. If empty, all."
          {...form.getInputProps('workspaces')}
        />
      )}
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {isReplay && <ReplayTarget form={form} />}
        {time('since', 'From')}
        {time('until', 'Until')}
        <ListField
          label="Event types"
          description="Names, or patterns such as invoice.*."
          {...form.getInputProps('event_types')}
        />
        <ListField
          label="Event IDs"
          description="Up to 1,000, which can be pasted."
          {...form.getInputProps('event_ids')}
        />
        <TextInput label="Reference" {...VERBATIM} {...form.getInputProps('reference')} />
        <TextInput label="Recipient’s user ID" {...VERBATIM} {...form.getInputProps('recipient')} />
        <Origin form={form} isReplay={isReplay} />
      </SimpleGrid>
      {isReplay && (
        <Checkbox
          label="Also those that it has had"
          description="The receiver gets a second copy of them."
          checked={form.values.only === 'all'}
          onChange={({ target }) => form.setFieldValue('only', target.checked ? 'all' : 'missing')}
        />
      )}
    </>
  );
}
