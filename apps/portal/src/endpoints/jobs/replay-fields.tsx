import { Checkbox, NativeSelect, Radio, SimpleGrid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRules } from '../../api/hooks';
import { reword } from '../../api/site';
import { PERIOD_OPTIONS, PERIODS, type Period } from '../../deliveries/period';
import { TimeField } from '../../ui/time-field';
import { duration } from '../../ui/wording';
import { EventPicker } from '../form/event-picker';
import type { ChoiceErrors, ReplayChoice } from './replay-choice';

interface Props {
  readonly endpointId: string;
  readonly choice: ReplayChoice;
  readonly errors: ChoiceErrors;
  /** A new endpoint has had none of them, so it is not asked about copies. */
  readonly isBackfill: boolean;
  readonly onChange: (change: Partial<ReplayChoice>) => void;
}

export function ReplayFields({
  endpointId,
  choice,
  errors,
  isBackfill,
  onChange,
}: Props): ReactNode {
  const { log_retention_ms: kept } = useRules();
  const periods = [
    ...PERIOD_OPTIONS.filter(({ value }) => PERIODS[value as Period].span < kept),
    { value: 'kept', label: `All that is kept (${duration(kept)})` },
    { value: 'chosen', label: 'Chosen times' },
  ];
  return (
    <>
      <NativeSelect
        label="Period"
        data-autofocus
        data={periods}
        value={choice.period}
        onChange={({ target }) => onChange({ period: target.value as ReplayChoice['period'] })}
      />
      {choice.period === 'chosen' && (
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <TimeField
            label="From"
            description="In your local time"
            value={choice.since}
            error={errors.since}
            onChange={(since) => onChange({ since })}
          />
          <TimeField
            label="Until"
            description="If empty, up to the present"
            value={choice.until}
            error={errors.until}
            onChange={(until) => onChange({ until })}
          />
        </SimpleGrid>
      )}
      <Checkbox
        label="Only some event types"
        checked={choice.types !== undefined}
        onChange={({ target }) => onChange({ types: target.checked ? [] : undefined })}
      />
      {choice.types && (
        <EventPicker
          endpointId={endpointId}
          chosen={choice.types}
          error={errors.types}
          onChange={(types) => onChange({ types })}
        />
      )}
      {!isBackfill && (
        <Radio.Group
          label="Which of them"
          value={choice.only}
          onChange={(only) => onChange({ only: only as ReplayChoice['only'] })}
        >
          <Stack gap="xs" mt="xs">
            <Radio
              value="missing"
              label="Only those that it is missing"
              description="Nothing that has arrived, or is on its way, is sent again."
            />
            <Radio
              value="all"
              label="All of them"
              description={reword('Your server gets a second copy of those that it has had.')}
            />
          </Stack>
        </Radio.Group>
      )}
    </>
  );
}
