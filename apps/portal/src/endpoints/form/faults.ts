import type { Fault } from '../../api/types';
import { sentence } from '../../ui/wording';
import type { FieldErrors } from './checks';
import type { Draft } from './draft';

const FIELD = /^(url|name|description|filter|event_types|oauth\.\w+|tls\.\w+)/;
/** The first field of each, for a fault of the whole. */
const PARTS: Readonly<Record<string, string>> = {
  rate_limit: 'rate_limit.amount',
  oauth: 'oauth.token_url',
  tls: 'tls.cert',
};

function fieldOf({ location, part = 'value' }: Fault, draft: Draft): string | undefined {
  const header = draft.headers.findIndex(({ name }) => location === `headers.${name.trim()}`);
  if (header >= 0) return `headers.${header}.${part}`;
  if (location.startsWith('event_types') && draft.allEvents) return undefined;
  return FIELD.exec(location)?.[0] ?? PARTS[location];
}

/** Puts the API's faults beside their fields. Undefined unless each of them has one. */
export function placeFaults(faults: readonly Fault[], draft: Draft): FieldErrors | undefined {
  const errors: FieldErrors = {};
  for (const fault of faults) {
    const field = fieldOf(fault, draft);
    if (!field) return undefined;
    errors[field] ??= sentence(fault.message);
  }
  return faults.length > 0 ? errors : undefined;
}
