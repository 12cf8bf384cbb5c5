import type { ProfileDocument } from './document';
import { isObject, type JsonObject } from './json';
import type { Fault } from './profile';

// A profile's `event_types` is a list, which is the whole catalog, or an object, which changes the
// inherited catalog by name and goes on following the rest of it.

export type Catalog = readonly JsonObject[];

/** It may not have been checked yet. */
const nameOf = (entry: unknown): string | undefined =>
  isObject(entry) && typeof entry.name === 'string' ? entry.name : undefined;

/** An entry takes the place of its namesake or else comes last, and null drops one. */
export function amendCatalog(catalog: Catalog, amendments: JsonObject): Catalog {
  const entries = new Map<unknown, unknown>(catalog.map((entry) => [nameOf(entry), entry]));
  for (const [name, entry] of Object.entries(amendments)) {
    if (entry === null) entries.delete(name);
    else entries.set(name, isObject(entry) ? { name, ...entry } : entry);
  }
  return [...entries.values()] as Catalog;
}

/** What only a catalog that is given by name can have wrong. `resolved` has what came of it. */
export function amendmentFaults(own: ProfileDocument, resolved: JsonObject): Fault[] {
  if (!isObject(own.event_types)) return [];
  if (!Array.isArray(resolved.event_types)) {
    const message = 'must be a list, since there is no inherited catalog to change by name';
    return [{ location: 'event_types', message }];
  }
  return Object.entries(own.event_types).flatMap(([name, entry]): Fault[] => {
    const here = `event_types.${name}`;
    if (entry === null) return [];
    if (!isObject(entry)) return [{ location: here, message: 'must be an object, or null' }];
    if (!('name' in entry) || entry.name === name) return [];
    return [{ location: `${here}.name`, message: `must be ${JSON.stringify(name)}, or left out` }];
  });
}

/** Names each entry that a fault gives by its place in `catalog`. */
export function locateByName(faults: readonly Fault[], catalog: unknown): Fault[] {
  return faults.map(({ location, message }) => ({
    location: location.replace(
      /(?<=^event_types\.)\d+/,
      (index) => nameOf((catalog as unknown[])[Number(index)]) ?? index,
    ),
    message,
  }));
}

/** `own` with one entry put in, or taken out by null. `inherited` is its parent's catalog. */
export function withEntry(
  own: ProfileDocument,
  inherited: Catalog | null,
  name: string,
  entry: JsonObject | null,
): ProfileDocument {
  const { event_types: types, ...rest } = own;
  if (!inherited || Array.isArray(types) || types === null) {
    return { ...own, event_types: amendCatalog((types ?? []) as Catalog, { [name]: entry }) };
  }
  const amendments = new Map(Object.entries(types ?? {})).set(name, entry);
  if (entry === null && !inherited.some((each) => each.name === name)) amendments.delete(name);
  return amendments.size > 0 ? { ...own, event_types: Object.fromEntries(amendments) } : rest;
}
