import { Checkbox, Input, SimpleGrid, Stack, TagsInput } from '@mantine/core';
import { useId, useState, type ReactNode } from 'react';
import { useCatalog } from '../../api/catalog';
import { useRules } from '../../api/hooks';
import type { EventType } from '../../api/types';
import { Loaded } from '../../ui/loaded';
import { covers } from './checks';

interface Props {
  readonly chosen: readonly string[];
  readonly error: ReactNode;
  readonly onChange: (types: string[]) => void;
}

type Choice = Pick<EventType, 'name' | 'description'>;

const PATTERN_HINT =
  'A pattern such as invoice.* takes every type that starts that way, now and later. ';

/** `invoice.*` for a catalog with `invoice.paid`. */
function patternsFor(catalog: readonly Choice[]): string[] {
  const families = catalog.flatMap(({ name }) => /^[^.:/]+[.:/]/.exec(name) ?? []);
  return [...new Set(families)].map((family) => `${family}*`);
}

function Boxes({
  choices,
  chosen,
  error,
  onChange,
}: Props & { choices: readonly Choice[] }): ReactNode {
  const errorId = useId();
  const toggle = (name: string, on: boolean): void =>
    onChange(on ? [...chosen, name] : chosen.filter((entry) => entry !== name));
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" role="group" aria-label="Event types">
        {choices.map(({ name, description }) => {
          const isCovered = chosen.some((entry) => entry !== name && covers(entry, name));
          return (
            <Checkbox
              key={name}
              label={name}
              description={description}
              checked={isCovered || chosen.includes(name)}
              disabled={isCovered}
              aria-invalid={Boolean(error)}
              aria-describedby={error ? errorId : undefined}
              styles={{ label: { color: 'inherit' } }}
              onChange={(event) => toggle(name, event.target.checked)}
            />
          );
        })}
      </SimpleGrid>
      {error && <Input.Error id={errorId}>{error}</Input.Error>}
    </>
  );
}

function Choices({ catalog, ...props }: Props & { catalog: readonly Choice[] }): ReactNode {
  const { chosen, error, onChange } = props;
  const { patterns } = useRules();
  const isListed = (entry: string): boolean => catalog.some(({ name }) => name === entry);
  const unlisted = chosen.filter((entry) => !isListed(entry));
  const [savedUnlisted] = useState(unlisted);
  const hasCatalog = catalog.length > 0;
  if (hasCatalog && !patterns) {
    // What was set through the API can still be seen and cleared.
    const others = [...new Set([...savedUnlisted, ...unlisted])].map((name) => ({
      name,
      description: '',
    }));
    return <Boxes {...props} choices={[...catalog, ...others]} />;
  }
  return (
    <Stack>
      {hasCatalog && <Boxes {...props} choices={catalog} error={null} />}
      <TagsInput
        label={hasCatalog ? 'Patterns' : `Event types${patterns ? ' and patterns' : ''}`}
        description={`${patterns ? PATTERN_HINT : ''}Press Enter after each.`}
        data={patternsFor(catalog)}
        // Its own check for repeats ignores letter case, which event types do not.
        allowDuplicates
        splitChars={[',', ' ']}
        value={unlisted}
        error={error}
        onChange={(typed) => onChange([...new Set([...chosen.filter(isListed), ...typed])])}
      />
    </Stack>
  );
}

export function EventPicker({ endpointId, ...props }: Props & { endpointId?: string }): ReactNode {
  return (
    <Loaded query={useCatalog(endpointId)}>
      {(catalog) => <Choices catalog={catalog} {...props} />}
    </Loaded>
  );
}
