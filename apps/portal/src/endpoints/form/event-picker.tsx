import { Checkbox, SimpleGrid, Stack, TagsInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCatalog } from '../../api/catalog';
import type { EventType } from '../../api/types';
import { Loaded } from '../../ui/loaded';

interface Props {
  readonly chosen: readonly string[];
  readonly error: ReactNode;
  readonly onChange: (types: string[]) => void;
}

const covers = (entry: string, name: string): boolean =>
  entry.endsWith('*') && name.startsWith(entry.slice(0, -1));

/** `invoice.*` for a catalog with `invoice.paid`. */
function patternsFor(catalog: readonly EventType[]): string[] {
  const families = catalog.flatMap(({ name }) => /^[^.:/]+[.:/]/.exec(name) ?? []);
  return [...new Set(families)].map((family) => `${family}*`);
}

function Choices({
  catalog,
  chosen,
  error,
  onChange,
}: Props & { catalog: readonly EventType[] }): ReactNode {
  const isListed = (entry: string): boolean => catalog.some(({ name }) => name === entry);
  const toggle = (name: string, on: boolean): void =>
    onChange(on ? [...chosen, name] : chosen.filter((entry) => entry !== name));
  return (
    <Stack>
      {catalog.length > 0 && (
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" role="group" aria-label="Event types">
          {catalog.map(({ name, description }) => {
            const isCovered = chosen.some((entry) => covers(entry, name));
            return (
              <Checkbox
                key={name}
                label={name}
                description={description}
                checked={isCovered || chosen.includes(name)}
                disabled={isCovered}
                styles={{ label: { color: 'inherit' } }}
                onChange={(event) => toggle(name, event.target.checked)}
              />
            );
          })}
        </SimpleGrid>
      )}
      <TagsInput
        label={catalog.length > 0 ? 'Patterns' : 'Event types and patterns'}
        description="A pattern such as invoice.* takes every type that starts that way, now and later. Press Enter after each."
        data={patternsFor(catalog)}
        splitChars={[',', ' ']}
        value={chosen.filter((entry) => !isListed(entry))}
        error={error}
        onChange={(typed) => onChange([...new Set([...chosen.filter(isListed), ...typed])])}
      />
    </Stack>
  );
}

export function EventPicker(props: Props): ReactNode {
  return (
    <Loaded query={useCatalog()}>{(catalog) => <Choices catalog={catalog} {...props} />}</Loaded>
  );
}
