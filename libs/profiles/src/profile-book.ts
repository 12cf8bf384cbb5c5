import { isDeepStrictEqual } from 'node:util';
import fayleeLegacy from './built-in/faylee-legacy.json';
import faylee from './built-in/faylee.json';
import fellow from './built-in/fellow.json';
import replaycore from './built-in/replaycore.json';
import standard from './built-in/standard.json';
import syncwords from './built-in/syncwords.json';
import { compileProfile } from './compile';
import type { ProfileDocument, ResolvedDocument } from './document';
import { checkRules } from './document-rules';
import { checkFields } from './document-schema';
import { checkSchemas } from './event-schema';
import { type Documents, lineageOf, resolve } from './inheritance';
import { isObject, type JsonObject } from './json';
import type { Fault, Profile } from './profile';
import { asWritten } from './written-numbers';

const BUILT_IN: Documents = new Map(
  Object.entries({
    standard,
    faylee,
    'faylee-legacy': fayleeLegacy,
    replaycore,
    syncwords,
    fellow,
  }),
);

const PROFILE_NAME = /^[A-Za-z0-9][\w.-]{0,127}$/;
const MAX_DEPTH = 64;
/** Twice GitHub's largest description of its webhooks, and checked in a fraction of a second. */
const MAX_VALUES = 200_000;
const MAX_FAULTS = 50;

/** With the `u` flag, only a surrogate that lacks its partner is in `Cs`. */
const UNSTORABLE = /[\0\p{Cs}]/u;

/** Comes first, so that nothing later recurses without end or stores what Postgres refuses. */
function checkStorable(
  value: unknown,
  path: string[] = [],
  count = { values: 0 },
): Fault | undefined {
  const fault = (message: string): Fault => ({ location: path.join('.'), message });
  if (++count.values > MAX_VALUES) {
    const advice = 'put what its schemas repeat in "definitions"';
    return { location: 'body', message: `must have at most ${MAX_VALUES} JSON values; ${advice}` };
  }
  if (path.length > MAX_DEPTH) return fault(`is nested more than ${MAX_DEPTH} deep`);
  if (UNSTORABLE.test(path.at(-1) ?? '') || (typeof value === 'string' && UNSTORABLE.test(value))) {
    return fault('must not contain NUL or half of a surrogate pair');
  }
  if (typeof value === 'number' && !Number.isFinite(value)) return fault('is too large');
  if (typeof value !== 'object' || value === null) return undefined;
  for (const name of Object.keys(value)) {
    path.push(name);
    const inner = checkStorable((value as JsonObject)[name], path, count);
    if (inner) return inner;
    path.pop();
  }
  return undefined;
}

/** `written` is the profile's own JSON if that is being saved, and else empty. */
function checkResolved(name: string, documents: Documents, written: ProfileDocument): Fault[] {
  const lineage = lineageOf(name, documents);
  if ('broken' in lineage) return [{ location: 'extends', message: lineage.broken }];
  const resolved = resolve(lineage, documents) as ResolvedDocument;
  const faults = checkFields(resolved);
  if (faults.length > 0) return faults;
  // A catalog that is inherited whole was judged with the profile that wrote it.
  const own = documents.get(name) ?? {};
  const hasCatalog = 'event_types' in own || 'definitions' in own;
  return [...checkRules(resolved), ...(hasCatalog ? checkSchemas(resolved, written) : [])];
}

/** The built-in profiles and an operator's own, as they stood at one moment. */
export class ProfileBook {
  private readonly documents: Documents;
  private readonly writtenDocuments: Documents;
  private readonly profiles = new Map<string, Profile>();

  constructor(stored: Documents = new Map()) {
    // Stored ones come last: a built-in that a later release adds must not replace an operator's.
    this.documents = new Map([...BUILT_IN, ...stored]);
    this.writtenDocuments = new Map(
      [...this.documents].map(([name, each]) => [name, asWritten(each)]),
    );
  }

  /** Always the same object for one name, so it can be a key of a cache. */
  get(name: string): Profile | undefined {
    let profile = this.profiles.get(name);
    if (profile) return profile;
    const lineage = lineageOf(name, this.documents);
    if ('broken' in lineage) return undefined;
    profile = compileProfile(
      name,
      lineage,
      resolve(lineage, this.documents) as ResolvedDocument,
      resolve(lineage, this.writtenDocuments) as ResolvedDocument,
    );
    this.profiles.set(name, profile);
    return profile;
  }

  document(name: string): ResolvedDocument | undefined {
    const lineage = lineageOf(name, this.documents);
    return 'broken' in lineage ? undefined : (resolve(lineage, this.documents) as ResolvedDocument);
  }

  /** Likewise, for `jsonAsWritten`. */
  written(name: string): object | undefined {
    const lineage = lineageOf(name, this.documents);
    return 'broken' in lineage ? undefined : resolve(lineage, this.writtenDocuments);
  }

  names(): string[] {
    return [...this.documents.keys()];
  }

  isBuiltIn(name: string): boolean {
    return BUILT_IN.has(name);
  }

  /** The profiles that extend this one, directly or not. */
  dependants(name: string): string[] {
    return this.names().filter((other) => {
      const lineage = lineageOf(other, this.documents);
      return other !== name && !('broken' in lineage) && lineage.includes(name);
    });
  }

  get longestRetention(): number {
    return Math.max(...this.names().map((name) => this.get(name)?.logRetention ?? 0));
  }

  /** What would be wrong, for it or for a profile that extends it, if `document` were saved. */
  check(name: string, document: unknown): Fault[] {
    if (!PROFILE_NAME.test(name)) {
      const message =
        'must be up to 128 letters, digits or any of _ . - and start with a letter or digit';
      return [{ location: 'name', message }];
    }
    if (this.isBuiltIn(name)) {
      return [{ location: 'name', message: 'is a built-in profile; extend it under another name' }];
    }
    if (!isObject(document)) return [{ location: 'body', message: 'must be a JSON object' }];
    const unstorable = checkStorable(document);
    if (unstorable) return [unstorable];

    const proposed = new Map(this.documents).set(name, document);
    const own = checkResolved(name, proposed, document);
    const broken = (child: string): Fault[] => {
      const faults = checkResolved(child, proposed, {});
      // What an earlier release let it store is not this change's doing.
      const before = faults.length > 0 ? checkResolved(child, this.documents, {}) : [];
      return faults
        .filter((fault) => !before.some((old) => isDeepStrictEqual(old, fault)))
        .map(({ location, message }) => ({
          location,
          message: `would break the profile "${child}", where it ${message}`,
        }));
    };
    return (own.length > 0 ? own : this.dependants(name).flatMap(broken)).slice(0, MAX_FAULTS);
  }
}
