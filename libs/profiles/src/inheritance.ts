import { amendCatalog, type Catalog } from './catalog-entries';
import type { ProfileDocument } from './document';
import { isObject, type JsonObject } from './json';

export const ROOT_PROFILE = 'standard';

export type Documents = ReadonlyMap<string, ProfileDocument>;

/** The name, then each profile that it extends; or why that chain never reaches the root. */
export function lineageOf(name: string, documents: Documents): string[] | { broken: string } {
  const lineage: string[] = [];
  for (let next: unknown = name; next !== ROOT_PROFILE;) {
    if (typeof next !== 'string') return { broken: 'must be the name of a profile' };
    if (lineage.includes(next))
      return { broken: `makes a cycle: ${[...lineage, next].join(', ')}` };
    const document = documents.get(next);
    if (!document) return { broken: `there is no profile named ${JSON.stringify(next)}` };
    lineage.push(next);
    next = document.extends ?? ROOT_PROFILE;
  }
  return [...lineage, ROOT_PROFILE];
}

/** Objects merge, and anything else replaces. Only in an envelope does the child set the order. */
export function merge(parent: JsonObject, child: JsonObject, path = ''): JsonObject {
  const identity = (name: string): string => (path === '.headers' ? name.toLowerCase() : name);
  const members = new Map<string, [string, unknown]>();
  for (const [name, value] of [...Object.entries(parent), ...Object.entries(child)]) {
    const inherited = members.get(identity(name))?.[1];
    const here = `${path}.${name}`;
    if (here === '.event_types' && Array.isArray(inherited) && isObject(value)) {
      members.set(name, [name, amendCatalog(inherited as Catalog, value)]);
      continue;
    }
    // A sample payload or a schema is one value: a mix of two is a shape that neither author wrote.
    const isWhole = here === '.test_event.data' || path === '.definitions';
    const merges = isObject(inherited) && isObject(value) && !isWhole;
    if (path.startsWith('.envelope')) members.delete(name);
    members.set(identity(name), [name, merges ? merge(inherited, value, here) : value]);
  }
  return Object.fromEntries(members.values());
}

export function resolve(lineage: readonly string[], documents: Documents): JsonObject {
  const merged = lineage.reduceRight<JsonObject>(
    (inherited, name) => merge(inherited, documents.get(name) ?? {}),
    {},
  );
  return { ...merged, extends: lineage[1] ?? null };
}
