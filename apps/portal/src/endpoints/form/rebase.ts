// Two people edited one endpoint. `before` is what both started from.
import type { Schemas } from '@hookjet/api-types';
import { describeRate } from '../rate';
import { changesBetween, type Draft, type HeaderRow, isSame, MASK } from './draft';

type Changes = Schemas['UpdateEndpoint'];

/** Each field is mine if I changed it, and otherwise theirs. */
function merged<T extends object>(before: T, mine: T, theirs: T): T {
  const changed = Object.entries(mine).filter(
    ([field, value]) => !isSame(value, before[field as keyof T]),
  );
  return { ...theirs, ...Object.fromEntries(changed) };
}

function mergedTypes(before: string[], mine: string[], theirs: string[]): string[] {
  const kept = theirs.filter((type) => mine.includes(type) || !before.includes(type));
  return [...new Set([...kept, ...mine.filter((type) => !before.includes(type))])];
}

function mergedHeaders(before: HeaderRow[], mine: HeaderRow[], theirs: HeaderRow[]): HeaderRow[] {
  const isUntouched = (row: HeaderRow): boolean => row.value === MASK && row.name === row.savedName;
  const edited = mine.filter((row) => !isUntouched(row));
  const dropped = before.filter(
    ({ key }) => !mine.some((row) => row.key === key && isUntouched(row)),
  );
  const mineToSay = new Set([...edited, ...dropped].map(({ name }) => name.trim().toLowerCase()));
  const kept = theirs.filter(({ name }) => !mineToSay.has(name.toLowerCase()));
  return [...kept, ...edited];
}

/** Their draft with my edits on top. */
export function rebase(before: Draft, mine: Draft, theirs: Draft): Draft {
  return {
    ...merged(before, mine, theirs),
    event_types: mergedTypes(before.event_types, mine.event_types, theirs.event_types),
    headers: mergedHeaders(before.headers, mine.headers, theirs.headers),
    oauth: merged(before.oauth, mine.oauth, theirs.oauth),
    tls: merged(before.tls, mine.tls, theirs.tls),
  };
}

const LINES: { readonly [Field in keyof Changes]?: (changes: Changes) => string } = {
  url: ({ url }) => `URL: ${url}`,
  name: ({ name }) => `Name: ${name ?? 'none'}`,
  description: ({ description }) => `Description: ${description ?? 'none'}`,
  event_types: ({ event_types }) => `Events: ${event_types?.join(', ') || 'all'}`,
  filter: ({ filter }) => `Filter: ${filter ?? 'none'}`,
  ordered: ({ ordered }) => `In order: ${ordered ? 'yes' : 'no'}`,
  rate_limit: ({ rate_limit }) => `Rate limit: ${rate_limit ? describeRate(rate_limit) : 'none'}`,
  headers: ({ headers }) => `Headers: ${Object.keys(headers ?? {}).join(', ') || 'none'}`,
  oauth: ({ oauth }) => `OAuth: ${oauth?.token_url ?? 'none'}`,
  tls: ({ tls }) => `TLS: ${tls ? 'changed' : 'none'}`,
};

const MERGED_BY_PART: readonly string[] = ['event_types', 'headers', 'oauth', 'tls'];

/** A line for each setting that they changed, with its new value. */
export function describeChanges(before: Draft, mine: Draft, theirs: Draft): string[] {
  const [myChanges, theirChanges] = [changesBetween(before, mine), changesBetween(before, theirs)];
  return (Object.keys(theirChanges) as (keyof Changes)[]).map((field) => {
    const isReplaced =
      field in myChanges &&
      !MERGED_BY_PART.includes(field) &&
      !isSame(myChanges[field], theirChanges[field]);
    return `${LINES[field]?.(theirChanges)}${isReplaced ? ' (saving replaces this with yours)' : ''}`;
  });
}
