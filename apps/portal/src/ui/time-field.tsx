import { TextInput, type TextInputProps } from '@mantine/core';
import { useState, type ChangeEvent, type ReactNode } from 'react';
import { MINUTE } from './wording';

const LAST_TIME = '9999-12-31T23:59';

/** In ISO 8601, or empty for what is no time. A year that is still being typed is none. */
export function readTime(text: string): string {
  // In an address, the `+` of an offset arrives as a space.
  const iso = text.trim().replace(/(?<=:\S+) (?=\d\d:\d\d$)/, '+');
  const time = new Date(/^\d{4}-\d\d-\d\d/.test(iso) ? iso : NaN);
  return time.getTime() >= 0 && time.getUTCFullYear() <= 9999 ? time.toISOString() : '';
}

/** A time as a `datetime-local` field writes it. */
function localText(time: string): string {
  if (!time) return '';
  const local = Date.parse(time) - new Date(time).getTimezoneOffset() * MINUTE;
  return new Date(local).toISOString().replace(/(:00)?\.\d+Z$/, '');
}

interface Props extends Omit<TextInputProps, 'value' | 'onChange' | 'onBlur' | 'max'> {
  /** In ISO 8601. Empty for none, and while only a part of it has been typed. */
  readonly value: string;
  readonly onChange: (time: string) => void;
  readonly max?: string;
}

/** A date and a time on the reader's own clock. */
export function TimeField({ value, onChange, max, error, ...props }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const [isPartial, setPartial] = useState(false);
  const change = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    setTyped(target.value);
    setPartial(false);
    onChange(readTime(target.value));
  };
  return (
    <TextInput
      {...props}
      type="datetime-local"
      step="any"
      max={max ? localText(max) : LAST_TIME}
      value={readTime(typed) === value ? typed : localText(value)}
      error={isPartial && !value ? 'Enter a whole date and time' : error}
      onChange={change}
      onBlur={({ target }) => setPartial(target.validity.badInput || (!!target.value && !value))}
    />
  );
}
