import type { EventType } from '../api/types';

export type Listed = Pick<EventType, 'name' | 'explicit'>;

const NAMED = 5;

export const covers = (entry: string, name: string): boolean =>
  entry.endsWith('*') && name.startsWith(entry.slice(0, -1));

/** The types that a subscription seems to take, and does not because they must be named. */
export function leftOutBy(entries: readonly string[], catalog: readonly Listed[]): string[] {
  const seemsTaken = (name: string): boolean =>
    entries.length === 0 || entries.some((entry) => covers(entry, name));
  return catalog
    .filter(({ name, explicit }) => explicit && !entries.includes(name) && seemsTaken(name))
    .map(({ name }) => name);
}

export function namesOf(types: readonly string[]): string {
  const more = types.length > NAMED ? [`${types.length - NAMED} more`] : [];
  return new Intl.ListFormat('en').format([...types.slice(0, NAMED), ...more]);
}
