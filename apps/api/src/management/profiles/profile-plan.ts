import type { ProfileBook, ProfileDocument } from '@hookjet/profiles';
import type { FieldChange } from '@hookjet/storage';
import { profileNamed } from '../../access';
import { profileChanges } from './profile-changes';

export interface ProfileOutcome {
  readonly name: string;
  readonly action: 'created' | 'updated' | 'unchanged';
  /** For a new profile, how it differs from the one that it extends. */
  readonly changes: FieldChange[];
}

/** What storing some documents does. */
export interface ProfilePlan {
  readonly before: ProfileBook;
  readonly after: ProfileBook;
  /** One for each document, in the order given. */
  readonly outcomes: ProfileOutcome[];
}

const resolved = (book: ProfileBook, name: string): ProfileDocument => book.written(name) ?? {};

function outcomeOf(name: string, before: ProfileBook, after: ProfileBook): ProfileOutcome {
  const old = before.own(name);
  if (!old) {
    const [, parent = ''] = profileNamed(after, name).lineage;
    const inherited = { ...resolved(after, parent), extends: null };
    return { name, action: 'created', changes: profileChanges(inherited, resolved(after, name)) };
  }
  const own = profileChanges(old, after.own(name) ?? {});
  if (own.length === 0) return { name, action: 'unchanged', changes: [] };
  const felt = profileChanges(resolved(before, name), resolved(after, name));
  // To state a value that was inherited changes only whether it follows the parent.
  return { name, action: 'updated', changes: felt.length > 0 ? felt : own };
}

/** The documents have passed `before.checkAll`. */
export function planOf(
  before: ProfileBook,
  documents: ReadonlyMap<string, ProfileDocument>,
): ProfilePlan {
  const after = before.with(documents);
  const outcomes = [...documents.keys()].map((name) => outcomeOf(name, before, after));
  return { before, after, outcomes };
}

export const changedIn = ({ outcomes }: ProfilePlan): ProfileOutcome[] =>
  outcomes.filter(({ action }) => action !== 'unchanged');
