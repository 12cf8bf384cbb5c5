import type { Fault } from '../../api/types';
import { MASK, type Draft } from './draft';

export type FieldErrors = Record<string, string>;

/** What the API could not tell from the request, or need not be asked. */
export function checkDraft(draft: Draft): FieldErrors {
  const errors: FieldErrors = {};
  if (!draft.url.trim()) errors.url = 'Enter the URL that should receive events.';
  if (!draft.allEvents && draft.event_types.length === 0) {
    errors.event_types = 'Choose at least one event type.';
  }
  const names = draft.headers.map(({ name }) => name.trim().toLowerCase());
  names.forEach((name, index) => {
    if (name && names.indexOf(name) < index) errors[`headers.${index}.name`] = 'Given twice.';
  });
  return errors;
}

const FIELD = /^(url|name|description|filter|rate_limit|event_types|oauth\.\w+|tls\.\w+)/;

function fieldAt(location: string, draft: Draft): string | undefined {
  const header = draft.headers.findIndex(({ name }) => location === `headers.${name.trim()}`);
  if (header < 0) return FIELD.exec(location)?.[0];
  return `headers.${header}.${draft.headers[header]?.value === MASK ? 'value' : 'name'}`;
}

const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Puts the API's faults beside their fields. Undefined unless each of them has one. */
export function placeFaults(faults: readonly Fault[], draft: Draft): FieldErrors | undefined {
  const errors: FieldErrors = {};
  for (const { location, message } of faults) {
    const field = fieldAt(location, draft);
    if (!field) return undefined;
    errors[field] ??= sentence(message);
  }
  return faults.length > 0 ? errors : undefined;
}
