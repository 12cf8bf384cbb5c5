import type { QueryOf } from '@hookjet/api-types';
import { Autocomplete, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useCatalog } from '../api/catalog';
import { STATES } from './explanations';
import { PERIOD_OPTIONS, useSince } from './period';

type Query = QueryOf<'GET /v1/workspaces/{ws}/deliveries'>;

const TYPING_MS = 300;

const STATE_OPTIONS = [
  { value: '', label: 'Any status' },
  ...Object.entries(STATES).map(([value, { label }]) => ({ value, label })),
];

/** The log's filter fields, and the query that they add up to. */
export function useLogFilters(): [fields: ReactNode, query: Query] {
  const catalog = useCatalog().data ?? [];
  const [state, setState] = useState('');
  const [period, since, setPeriod] = useSince();
  const [type, setType] = useState('');
  const [eventId, setEventId] = useState('');
  const [event_type] = useDebouncedValue(type.trim(), TYPING_MS);
  const [event_id] = useDebouncedValue(eventId.trim(), TYPING_MS);
  const fields = (
    <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="xs" px="md" py="sm" role="search">
      <NativeSelect
        aria-label="Status"
        data={STATE_OPTIONS}
        value={state}
        onChange={(event) => setState(event.target.value)}
      />
      <NativeSelect
        aria-label="Time"
        data={[{ value: '', label: 'Any time' }, ...PERIOD_OPTIONS]}
        value={period}
        onChange={(event) => setPeriod(event.target.value)}
      />
      <Autocomplete
        aria-label="Event type"
        placeholder="Event type"
        data={catalog.map(({ name }) => name)}
        value={type}
        onChange={setType}
      />
      <TextInput
        aria-label="Event ID"
        placeholder="Event ID"
        leftSection={<Search size={14} />}
        value={eventId}
        onChange={(event) => setEventId(event.target.value)}
      />
    </SimpleGrid>
  );
  return [fields, { state, since: since ?? undefined, event_type, event_id }];
}
