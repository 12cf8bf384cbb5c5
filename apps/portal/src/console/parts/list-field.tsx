import { TagsInput, type TagsInputProps } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { VERBATIM } from './filters';

interface Props extends TagsInputProps {
  readonly description: string;
}

/**
 * A list of ids or names, none of which has a space. One that is still being typed counts already,
 * so that nothing on the page moves between pressing a button and letting go of it.
 */
export function ListField({ description, value = [], onChange, ...props }: Props): ReactNode {
  const [entered, setEntered] = useState(value);
  const [typed, setTyped] = useState('');
  const all = [...entered, typed.trim()].filter(Boolean);
  useDidUpdate(() => onChange?.(all), [all.join(' ')]);
  return (
    <TagsInput
      description={`${description} Press Enter after each.`}
      // Its own check for repeats ignores letter case, which ids do not.
      allowDuplicates
      splitChars={[' ', '\n', '\t']}
      {...VERBATIM}
      {...props}
      value={entered}
      onChange={setEntered}
      searchValue={typed}
      onSearchChange={setTyped}
    />
  );
}
