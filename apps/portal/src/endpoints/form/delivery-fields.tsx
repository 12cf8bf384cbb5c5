import { Checkbox, Group, NativeSelect, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRules } from '../../api/hooks';
import { Panel } from '../../ui/panel';
import { describeRate, RATE_UNITS } from '../rate';
import type { DraftForm } from './draft';

function RateField({ form }: { form: DraftForm }): ReactNode {
  const { rate_limit: usual, max_rate_limit: most } = useRules();
  const description = [
    'The most requests to send. Events over it wait their turn.',
    usual && `Left empty, it is ${describeRate(usual)}.`,
    most &&
      (most === usual ? 'That is also the highest.' : `The highest is ${describeRate(most)}.`),
  ];
  // A text field, since a number field drops the keys that it does not like.
  return (
    <TextInput
      label="Rate limit"
      description={description.filter(Boolean).join(' ')}
      placeholder={usual ? undefined : 'No limit'}
      inputMode="decimal"
      styles={{ wrapper: { width: 120, marginBlock: 0 } }}
      inputContainer={(input) => (
        <Group gap="xs" my={5} wrap="nowrap">
          {input}
          <NativeSelect
            aria-label="Unit of the limit"
            data={Object.keys(RATE_UNITS)}
            {...form.getInputProps('rate_limit.unit')}
          />
        </Group>
      )}
      {...form.getInputProps('rate_limit.amount')}
    />
  );
}

export function DeliveryFields({ form }: { form: DraftForm }): ReactNode {
  return (
    <Panel title="Delivery">
      <Stack>
        <Checkbox
          label="Deliver in order"
          description="One at a time. An event that fails holds back the rest until it succeeds or is given up."
          {...form.getInputProps('ordered', { type: 'checkbox' })}
        />
        <RateField form={form} />
      </Stack>
    </Panel>
  );
}
