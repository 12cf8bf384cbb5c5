import type { QueryOf } from '@hookjet/api-types';
import { Autocomplete, Grid, NativeSelect } from '@mantine/core';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCatalog } from '../api/catalog';
import { useAddress, useTypedFilter } from '../ui/address';
import { readTime, TimeField } from '../ui/time-field';
import { STATES } from './explanations';
import { PERIOD_OPTIONS, PERIODS, type Period } from './period';

const STATE_OPTIONS = [
  { value: '', label: 'Any status' },
  ...Object.entries(STATES).map(([value, { label }]) => ({ value, label })),
];

interface Filters {
  readonly query: QueryOf<'GET /v1/workspaces/{ws}/deliveries'>;
  readonly period?: Period;
}

/** What the address asks of the log. A time of its own takes the place of a period. */
export function useLogFilters(): Filters {
  const { get, choice } = useAddress();
  const [since, until] = [readTime(get('from')), readTime(get('until'))];
  return {
    query: { search: get('search').trim(), state: choice('state', STATES), since, until },
    period: since || until ? undefined : choice('period', PERIODS),
  };
}

export function LogFilters({ endpointId }: { endpointId?: string }): ReactNode {
  const catalog = useCatalog(endpointId || undefined).data ?? [];
  const { filter } = useAddress();
  const { query, period } = useLogFilters();
  const { state, since, until } = query;
  const search = useTypedFilter('search');
  const fromField = useTypedFilter('from', { period: '' });
  const untilField = useTypedFilter('until', { period: '' });
  const times = [
    { value: '', label: 'Any time' },
    ...PERIOD_OPTIONS,
    ...(since || until ? [{ value: 'chosen', label: 'Chosen times' }] : []),
  ];
  return (
    <Grid gutter="xs" px="md" py="sm" role="search">
      <Grid.Col span={12}>
        <Autocomplete
          aria-label="Search"
          placeholder="Any ID, a reference, an event type or invoice.*"
          leftSection={<Search size={14} />}
          data={catalog.map(({ name }) => name)}
          autoCapitalize="off"
          spellCheck={false}
          {...search}
        />
      </Grid.Col>
      <Grid.Col span={{ base: 6, md: 3 }}>
        <NativeSelect
          label="Status"
          data={STATE_OPTIONS}
          value={state ?? ''}
          onChange={(event) => filter({ state: event.target.value })}
        />
      </Grid.Col>
      <Grid.Col span={{ base: 6, md: 3 }}>
        <NativeSelect
          label="Time"
          data={times}
          value={since || until ? 'chosen' : (period ?? '')}
          onChange={(event) => filter({ period: event.target.value, from: '', until: '' })}
        />
      </Grid.Col>
      <Grid.Col span={{ base: 12, xs: 6, md: 3 }}>
        <TimeField label="From" value={readTime(fromField.value)} onChange={fromField.onChange} />
      </Grid.Col>
      <Grid.Col span={{ base: 12, xs: 6, md: 3 }}>
        <TimeField
          label="Until"
          value={readTime(untilField.value)}
          error={since && until && until <= since && 'Must be later than From'}
          onChange={untilField.onChange}
        />
      </Grid.Col>
    </Grid>
  );
}
