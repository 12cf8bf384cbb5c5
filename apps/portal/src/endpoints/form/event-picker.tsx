import { Checkbox, Fieldset, Input, SimpleGrid, Stack, TagsInput, Text } from '@mantine/core';
import { useId, useState, type ReactNode } from 'react';
import { useCatalog } from '../../api/catalog';
import { useRules } from '../../api/hooks';
import type { EventType } from '../../api/types';
import { covers, leftOutBy, namesOf } from '../../catalog/coverage';
import { groupsOf } from '../../catalog/groups';
import { Marks } from '../../catalog/marks';
import { Loaded } from '../../ui/loaded';

interface Props {
  readonly chosen: readonly string[];
  readonly error: ReactNode;
  readonly onChange: (types: string[]) => void;
}

type Choice = Pick<EventType, 'name' | 'description' | 'group' | 'deprecated' | 'explicit'>;

const UNLISTED = { description: '', group: null, deprecated: false, explicit: false };

function patternHint(catalog: readonly Choice[]): string {
  const but = catalog.some(({ explicit }) => explicit)
    ? ', unless it is marked “Only by name”'
    : '';
  return `A pattern such as invoice.* takes every type that starts that way, now and later${but}. `;
}

/** `invoice.*` for a catalog with `invoice.paid`. */
function patternsFor(catalog: readonly Choice[]): string[] {
  const families = catalog
    .filter(({ explicit }) => !explicit)
    .flatMap(({ name }) => /^[^.:/]+[.:/]/.exec(name) ?? []);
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
  const box = ({ name, description, deprecated, explicit }: Choice): ReactNode => {
    const isCovered = !explicit && chosen.some((entry) => entry !== name && covers(entry, name));
    return (
      <Checkbox
        key={name}
        label={
          <>
            {name}
            <Marks deprecated={deprecated} explicit={explicit} />
          </>
        }
        description={description}
        checked={isCovered || chosen.includes(name)}
        disabled={isCovered}
        aria-invalid={Boolean(error)}
        aria-describedby={error ? errorId : undefined}
        styles={{ label: { color: 'inherit', overflowWrap: 'anywhere' } }}
        onChange={(event) => toggle(name, event.target.checked)}
      />
    );
  };
  return (
    <>
      <Stack role="group" aria-label="Event types">
        {groupsOf(choices).map(({ heading, types }) => (
          <Fieldset
            key={heading}
            legend={heading}
            variant="unstyled"
            m={0}
            styles={{ legend: { fontWeight: 600 } }}
            role={heading ? undefined : 'none'}
          >
            <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
              {types.map(box)}
            </SimpleGrid>
          </Fieldset>
        ))}
      </Stack>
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
  const leftOut = chosen.length > 0 ? leftOutBy(chosen, catalog) : [];
  const hasCatalog = catalog.length > 0;
  if (hasCatalog && !patterns) {
    // What was set through the API can still be seen and cleared.
    const others = [...new Set([...savedUnlisted, ...unlisted])].map((name) => ({
      ...UNLISTED,
      name,
    }));
    return <Boxes {...props} choices={[...catalog, ...others]} />;
  }
  return (
    <Stack>
      {hasCatalog && <Boxes {...props} choices={catalog} error={null} />}
      <TagsInput
        label={hasCatalog ? 'Patterns' : `Event types${patterns ? ' and patterns' : ''}`}
        description={`${patterns ? patternHint(catalog) : ''}Press Enter after each.`}
        data={patternsFor(catalog)}
        // Its own check for repeats ignores letter case, which event types do not.
        allowDuplicates
        splitChars={[',', ' ']}
        value={unlisted}
        error={error}
        onChange={(typed) => onChange([...new Set([...chosen.filter(isListed), ...typed])])}
      />
      {leftOut.length > 0 && (
        <Text role="status" size="sm">
          Your patterns leave out {namesOf(leftOut)}. Tick {leftOut.length > 1 ? 'each' : 'it'}{' '}
          above to get it.
        </Text>
      )}
    </Stack>
  );
}

interface PickerProps extends Props {
  readonly endpointId?: string;
  /** It picks what an endpoint gets. Among stored events, a pattern also finds explicit types. */
  readonly subscribes?: boolean;
}

export function EventPicker({ endpointId, subscribes, ...props }: PickerProps): ReactNode {
  const choicesIn = (catalog: readonly Choice[]): readonly Choice[] =>
    subscribes ? catalog : catalog.map((type) => ({ ...type, explicit: false }));
  return (
    <Loaded query={useCatalog(endpointId)}>
      {(catalog) => <Choices catalog={choicesIn(catalog)} {...props} />}
    </Loaded>
  );
}
