// Fields whose values are in the address.
import { NativeSelect, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAddress, useTypedFilter } from '../../ui/address';
import { readTime, TimeField } from '../../ui/time-field';
import classes from '../console.module.css';

export function Filters({ children }: { children: ReactNode }): ReactNode {
  return (
    <div role="search" aria-label="Filters" className={classes.filters}>
      {children}
    </div>
  );
}

interface Props {
  readonly name: string;
  readonly label: string;
}

/** For an id, which a phone must not correct. */
export const VERBATIM = { autoCapitalize: 'off', autoComplete: 'off', spellCheck: false } as const;

export function TextFilter({ name, ...words }: Props & { placeholder?: string }): ReactNode {
  const { value, onChange } = useTypedFilter(name);
  return (
    <TextInput
      {...words}
      {...VERBATIM}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

export function TimeFilter({ name, label }: Props): ReactNode {
  const { value, onChange } = useTypedFilter(name);
  return <TimeField label={label} value={readTime(value)} onChange={onChange} />;
}

type Choices = Readonly<Record<string, string | { readonly label: string }>>;

const optionsOf = (choices: Choices): { value: string; label: string }[] =>
  Object.entries(choices).map(([value, choice]) => ({
    value,
    label: typeof choice === 'string' ? choice : choice.label,
  }));

interface ChoiceProps extends Props {
  readonly choices: Choices;
  /** The words for no choice. */
  readonly any?: string;
  /** What holds if the address says nothing. By default, the first in the list. */
  readonly usual?: string;
}

export function ChoiceFilter({ name, label, choices, any, usual }: ChoiceProps): ReactNode {
  const { choice, filter } = useAddress();
  const options = [...(any ? [{ value: '', label: any }] : []), ...optionsOf(choices)];
  return (
    <NativeSelect
      label={label}
      data={options}
      value={choice(name, choices) ?? usual ?? options[0]?.value}
      onChange={({ target }) => filter({ [name]: target.value })}
    />
  );
}
