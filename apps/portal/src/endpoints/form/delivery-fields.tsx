import { Checkbox, NumberInput, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSession } from '../../api/hooks';
import { Panel } from '../../ui/panel';
import type { DraftForm } from './draft';

export function DeliveryFields({ form }: { form: DraftForm }): ReactNode {
  const { rules } = useSession();
  return (
    <Panel title="Delivery">
      <Stack>
        <Checkbox
          label="Deliver in order"
          description="One at a time. An event that fails holds back the rest until it succeeds or is given up."
          {...form.getInputProps('ordered', { type: 'checkbox' })}
        />
        <NumberInput
          label="Rate limit"
          description="Requests a second. Events over the limit wait their turn."
          placeholder={String(rules.rate_limit ?? 'No limit')}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          styles={{ wrapper: { maxWidth: 160 } }}
          {...form.getInputProps('rate_limit')}
        />
      </Stack>
    </Panel>
  );
}
