import { Checkbox, Group, Radio, Stack, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCatalog } from '../../api/catalog';
import { useRules, useSession } from '../../api/hooks';
import type { Scope } from '../../api/types';
import { leftOutBy, namesOf } from '../../catalog/coverage';
import { Panel } from '../../ui/panel';
import type { DraftForm } from './draft';
import { EventPicker } from './event-picker';
import { CODE_FIELD } from './secret-field';

function describeAll(leftOut: readonly string[]): string {
  if (leftOut.length === 0) return 'Including any that are added later. Clear this to choose some.';
  return `Except ${namesOf(leftOut)}, and any later type that must be chosen by name. Clear this to choose.`;
}

export function EventFields({
  form,
  endpointId,
}: {
  form: DraftForm;
  endpointId?: string;
}): ReactNode {
  const rules = useRules();
  const { scopes } = useSession().adding;
  const catalog = useCatalog(endpointId).data ?? [];
  const mustChoose = (scope: Scope): boolean => rules.require_event_types.includes(scope);
  const setScope = (scope: Scope): void =>
    form.setValues({ scope, allEvents: form.values.allEvents && !mustChoose(scope) });
  return (
    <Panel title="Events">
      <Stack>
        {(form.values.allEvents || !mustChoose(form.values.scope)) && (
          <Checkbox
            label="Send all event types"
            description={describeAll(leftOutBy([], catalog))}
            {...form.getInputProps('allEvents', { type: 'checkbox' })}
          />
        )}
        {!form.values.allEvents && (
          <EventPicker
            subscribes
            endpointId={endpointId}
            chosen={form.values.event_types}
            error={form.errors.event_types}
            onChange={(types) => form.setFieldValue('event_types', types)}
          />
        )}
        <TextInput
          label="Filter"
          description="A JMESPath condition on the event’s data. Text goes in single quotes, numbers in backticks."
          placeholder="status == 'paid' && amount > `100`"
          {...CODE_FIELD}
          {...form.getInputProps('filter')}
        />
        {!endpointId && scopes.length === 1 && scopes[0] === 'user' && (
          <Text c="dimmed">This endpoint gets only the events that are for you.</Text>
        )}
        {!endpointId && scopes.length > 1 && (
          <Radio.Group
            label="Scope"
            description="This cannot be changed later."
            value={form.values.scope}
            onChange={(scope) => setScope(scope as Scope)}
          >
            <Group mt="xs">
              <Radio value="workspace" label="The whole workspace" />
              <Radio value="user" label="Only events for me" />
            </Group>
          </Radio.Group>
        )}
      </Stack>
    </Panel>
  );
}
