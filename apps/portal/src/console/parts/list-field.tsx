import { TagsInput, type TagsInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { VERBATIM } from './filters';

/** A list of ids or names, none of which has a space. */
export function ListField({
  description,
  ...props
}: TagsInputProps & { description: string }): ReactNode {
  return (
    <TagsInput
      description={`${description} Press Enter after each.`}
      // Its own check for repeats ignores letter case, which ids do not.
      allowDuplicates
      splitChars={[' ', '\n']}
      {...VERBATIM}
      {...props}
    />
  );
}
