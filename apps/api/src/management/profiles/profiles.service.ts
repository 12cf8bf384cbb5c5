import { isDeepStrictEqual } from 'node:util';
import { Changes } from '@hookjet/directory';
import { locateByName, type ProfileBook, type ProfileDocument } from '@hookjet/profiles';
import { SHARED } from '@hookjet/records';
import { audit, Database, type FieldChange, StoredProfile } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { Actor } from '../../access';
import { type FieldFault, Problem } from '../../http';
import { documentWith, type Entry, entryIn, isSameEntry } from './catalog-entry';
import { changedIn, planOf, type ProfilePlan } from './profile-plan';
import { requireUnused } from './profile-removal';
import { requireHarmless } from './profile-use';
import { bookOf, readProfiles, writeProfile } from './stored-profiles';

/** Of one audit entry. A catalog may have 2,000 types. */
const MAX_AUDITED_CHANGES = 100;

/** Sees what is about to be changed, as it stands, and throws to refuse. */
type Precondition = (state: object | undefined) => void;

export interface ProfileChangeOptions {
  readonly actor: Actor;
  /** Goes ahead although it breaks what runs on the profile. */
  readonly force?: boolean;
  readonly dryRun?: boolean;
}

type SingleOptions = ProfileChangeOptions & { readonly precondition?: Precondition };

interface Edit {
  /** Makes the documents from the profiles as they stand. It may be called twice. */
  documents(book: ProfileBook): ReadonlyMap<string, ProfileDocument>;
  /** Says where a document's faults are in the request. */
  locate(faults: FieldFault[], name: string, document: ProfileDocument): FieldFault[];
  readonly isOfEntry?: boolean;
}

function planFor(book: ProfileBook, edit: Edit): ProfilePlan {
  const documents = edit.documents(book);
  const faults = [...book.checkAll(documents)].flatMap(([name, found]) =>
    edit.locate(found, name, documents.get(name) ?? {}),
  );
  if (faults.length > 0) throw Problem.invalid(faults);
  return planOf(book, documents);
}

function requireOwn(book: ProfileBook, name: string): void {
  if (!book.own(name)) throw Problem.notFound('profile');
  if (book.isBuiltIn(name))
    throw Problem.field('name', 'is a built-in profile, which can only be extended');
}

function record(
  em: EntityManager,
  actor: Actor,
  action: string,
  name: string,
  changes: FieldChange[] = [],
): void {
  const left = changes.length - MAX_AUDITED_CHANGES;
  const details = left > 0 ? { more_changes: left } : {};
  audit(em, SHARED, actor, action, name, details, changes.slice(0, MAX_AUDITED_CHANGES));
}

/** The one way to change profiles. What changes nothing writes nothing. */
@Injectable()
export class ProfilesService {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
  ) {}

  /**
   * Stores all or none, in any order of `extends`. Documents from `parseProfile` keep their numbers
   * as written. A fault's location begins with `profiles.NAME`.
   */
  store(
    documents: ReadonlyMap<string, ProfileDocument>,
    options: ProfileChangeOptions,
  ): Promise<ProfilePlan> {
    return this.change(options, {
      documents: () => documents,
      locate: (faults, name) =>
        faults.map((fault) => ({ ...fault, location: `profiles.${name}.${fault.location}` })),
    });
  }

  put(name: string, document: ProfileDocument, options: SingleOptions): Promise<ProfilePlan> {
    return this.change(options, {
      documents(book) {
        options.precondition?.(book.written(name));
        return new Map([[name, document]]);
      },
      locate: (faults) => faults,
    });
  }

  /** Creates or replaces one entry of the catalog, or deletes it by null. */
  putEntry(
    name: string,
    type: string,
    entry: Entry | null,
    options: SingleOptions,
  ): Promise<ProfilePlan> {
    const here = `event_types.${type}.`;
    return this.change(options, {
      isOfEntry: true,
      documents(book) {
        requireOwn(book, name);
        const present = entryIn(book, name, type);
        if (!present && !entry) throw Problem.notFound('event type');
        options.precondition?.(present);
        // An inherited entry that is sent back as it is goes on following the parent.
        if (present && entry && isSameEntry(type, present, entry)) return new Map();
        return new Map([[name, documentWith(book, name, type, entry)]]);
      },
      locate: (faults, _, { event_types: types }) =>
        (Array.isArray(types) ? locateByName(faults, types) : faults).map((fault) =>
          fault.location.startsWith(here)
            ? { ...fault, location: fault.location.slice(here.length) }
            : fault,
        ),
    });
  }

  remove(name: string, actor: Actor, precondition?: Precondition): Promise<void> {
    return this.changes.commit(SHARED, async (em) => {
      const book = bookOf(await readProfiles(em));
      requireOwn(book, name);
      precondition?.(book.written(name));
      // First, since this waits for the changes that hold the profile, whose uses are then seen.
      await em.nativeDelete(StoredProfile, { name });
      await requireUnused(em, book, name);
      record(em, actor, 'profile.deleted', name);
    });
  }

  private async change(
    { actor, force, dryRun }: ProfileChangeOptions,
    edit: Edit,
  ): Promise<ProfilePlan> {
    const outside = this.database.fork();
    const judged = await readProfiles(outside);
    const first = planFor(bookOf(judged), edit);
    if (changedIn(first).length === 0) return first;
    if (dryRun) {
      if (!force) await requireHarmless(outside, first, edit.isOfEntry);
      return first;
    }
    return this.changes.commit(SHARED, async (em) => {
      const texts = await readProfiles(em);
      // A large catalog is slow to check, so it is checked again only if a profile has just changed.
      const plan = isDeepStrictEqual(texts, judged) ? first : planFor(bookOf(texts), edit);
      if (!force) await requireHarmless(em, plan, edit.isOfEntry);
      for (const { name, action, changes } of changedIn(plan)) {
        await writeProfile(em, name, plan.after.own(name) ?? {});
        record(em, actor, `profile.${action}`, name, changes);
      }
      return plan;
    });
  }
}
