import { Textarea, TextInput } from '@mantine/core';
import type { ChangeEvent, ReactNode } from 'react';
import { MASK, type DraftForm } from './draft';

/** For text that a machine reads: no spelling help, which may also send it to a third party. */
export const CODE_FIELD = {
  spellCheck: false,
  autoCapitalize: 'off',
  styles: { input: { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 13 } },
};

interface Props {
  readonly form: DraftForm;
  readonly field: string;
  /** The API holds a value for it, which an empty field keeps. */
  readonly isSaved: boolean;
  readonly label?: string;
  readonly 'aria-label'?: string;
  readonly placeholder?: string;
  readonly multiline?: boolean;
}

/** A value that the API never gives back. */
export function SecretField(props: Props): ReactNode {
  const { form, field, isSaved, multiline, placeholder, ...labels } = props;
  const { value, error } = form.getInputProps(field) as { value: string; error: ReactNode };
  const savedHint = value === MASK ? 'Saved. Type to replace it.' : 'Removed when you save.';
  const input = {
    ...labels,
    ...CODE_FIELD,
    error,
    value: value === MASK ? '' : value,
    placeholder: isSaved ? savedHint : placeholder,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      form.setFieldValue(field, target.value || (isSaved ? MASK : '')),
  };
  return multiline ? <Textarea rows={3} resize="vertical" {...input} /> : <TextInput {...input} />;
}
