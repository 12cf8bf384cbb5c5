import { Textarea, TextInput } from '@mantine/core';
import { useState, type ChangeEvent, type ReactNode } from 'react';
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
  readonly label?: string;
  readonly 'aria-label'?: string;
  readonly placeholder?: string;
  readonly multiline?: boolean;
}

/** A value that the API never gives back. A stored one is kept unless another is typed. */
export function SecretField({ form, field, multiline, placeholder, ...labels }: Props): ReactNode {
  const { value, error } = form.getInputProps(field) as { value: string; error: ReactNode };
  const [isStored] = useState(value === MASK);
  const props = {
    ...labels,
    ...CODE_FIELD,
    error,
    value: value === MASK ? '' : value,
    placeholder: isStored ? 'Saved. Type to replace it.' : placeholder,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      form.setFieldValue(field, target.value || (isStored ? MASK : '')),
  };
  return multiline ? <Textarea rows={3} resize="vertical" {...props} /> : <TextInput {...props} />;
}
