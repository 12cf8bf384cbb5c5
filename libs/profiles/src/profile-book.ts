import { isDeepStrictEqual } from 'node:util';
import fayleeLegacy from './built-in/faylee-legacy.json';
import faylee from './built-in/faylee.json';
import fellow from './built-in/fellow.json';
import replaycore from './built-in/replaycore.json';
import standard from './built-in/standard.json';
import syncwords from './built-in/syncwords.json';
import { amendmentFaults, locateByName } from './catalog-entries';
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

function checkForm(name: string, document: unknown): Fault[] {
  if (!PROFILE_NAME.test(name)) {
    const message =
      'must be up to 128 letters, digits or any of _ . - and start with a letter or digit';
    return [{ location: 'name', message }];
  }
  if (BUILT_IN.has(name)) {
    return [{ location: 'name', message: 'is a built-in profile; extend it under another name' }];
  }
  if (!isObject(document)) return [{ location: 'body', message: 'must be a JSON object' }];
  const unstorable = checkStorable(document);
  return unstorable ? [unstorable] : [];
}

function checkContent(
  resolved: ResolvedDocument,
  own: ProfileDocument,
  written: ProfileDocument,
): Fault[] {
  const faults = checkFields(resolved);
  if (faults.length > 0) return faults;
  // A catalog that is inherited whole was judged with the profile that wrote it.
  const hasCatalog = 'event_types' in own || 'definitions' in own;
  return [...checkRules(resolved), ...(hasCatalog ? checkSchemas(resolved, written) : [])];
}

/** `written` is the profile's own JSON if that is being saved, and else empty. */
function checkResolved(name: string, documents: Documents, written: ProfileDocument): Fault[] {
  const lineage = lineageOf(name, documents);
  if ('broken' in lineage) return [{ location: 'extends', message: lineage.broken }];
  const resolved = resolve(lineage, documents) as ResolvedDocument;
  const own = documents.get(name) ?? {};
  const misnamed = amendmentFaults(own, resolved);
  if (misnamed.length > 0) return misnamed;
  const faults = checkContent(resolved, own, written);
  return isObject(own.event_types) ? locateByName(faults, resolved.event_types) : faults;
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
  written(name: string): ProfileDocument | undefined {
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

  /** A profile's JSON as its author wrote it. */
  own(name: string): ProfileDocument | undefined {
    return this.documents.get(name);
  }

  /** The book as it would be with these saved. */
  with(documents: Documents): ProfileBook {
    return new ProfileBook(new Map([...this.documents, ...documents]));
  }

  /** What would be wrong, for it or for a profile that extends it, if `document` were saved. */
  check(name: string, document: unknown): Fault[] {
    return this.checkAll(new Map([[name, document]])).get(name) ?? [];
  }

  /** Likewise for several that are saved together, and may extend each other. Only the faulty are named. */
  checkAll(documents: ReadonlyMap<string, unknown>): Map<string, Fault[]> {
    const faultsBy = (check: (name: string) => Fault[]): Map<string, Fault[]> =>
      new Map(
        [...documents.keys()]
          .map((name) => [name, check(name).slice(0, MAX_FAULTS)] as const)
          .filter(([, faults]) => faults.length > 0),
      );
    const unreadable = faultsBy((name) => checkForm(name, documents.get(name)));
    if (unreadable.size > 0) return unreadable;

    const proposed = this.with(documents as Documents);
    const own = faultsBy((name) =>
      checkResolved(name, proposed.documents, documents.get(name) as ProfileDocument),
    );
    // A profile inherits its parent's faults, and those are named only there.
    const inheritsFaults = (name: string): boolean =>
      [...own.keys()].some((other) => proposed.dependants(other).includes(name));
    if (own.size > 0) return new Map([...own].filter(([name]) => !inheritsFaults(name)));
    return faultsBy((name) =>
      proposed
        .dependants(name)
        .filter((child) => !documents.has(child))
        .flatMap((child) => this.newFaultsOf(child, proposed)),
    );
  }

  private newFaultsOf(child: string, proposed: ProfileBook): Fault[] {
    const faults = checkResolved(child, proposed.documents, {});
    // What an earlier release let it store is not this change's doing.
    const before = faults.length > 0 ? checkResolved(child, this.documents, {}) : [];
    return faults
      .filter((fault) => !before.some((old) => isDeepStrictEqual(old, fault)))
      .map(({ location, message }) => ({
        location,
        message: `would break the profile "${child}", where it ${message}`,
      }));
  }
}
