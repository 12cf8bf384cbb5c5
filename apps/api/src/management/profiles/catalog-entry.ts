import {
  asWritten,
  type Catalog,
  jsonAsWritten,
  parseProfile,
  type ProfileBook,
  type ProfileDocument,
  withEntry,
} from '@hookjet/profiles';
import { profileNamed } from '../../access';
import { Problem } from '../../http';
import { profileChanges } from './profile-changes';

/** One entry of a catalog, for `jsonAsWritten`. */
export type Entry = Catalog[number];

export function catalogOf(book: ProfileBook, name: string): Catalog | null {
  const document = book.written(name);
  if (!document) throw Problem.notFound('profile');
  return document.event_types as Catalog | null;
}

/** Its own, or inherited. */
export const entryIn = (book: ProfileBook, profile: string, type: string): Entry | undefined =>
  catalogOf(book, profile)?.find(({ name }) => name === type);

/** `bytes` are a request's body, an object that has passed the input pipe. */
export function parseEntry(type: string, bytes: Buffer): Entry {
  const json = new TextDecoder().decode(bytes);
  const document = asWritten(parseProfile(`{"event_types":[${json}]}`));
  const [entry] = document.event_types as [Entry];
  if ('name' in entry && entry.name !== type)
    throw Problem.field('name', 'differs from the name in the path');
  return entry;
}

export const isSameEntry = (type: string, one: Entry, other: Entry): boolean =>
  profileChanges({ event_types: { [type]: one } }, { event_types: { [type]: other } }).length === 0;

/** The profile's own document with the entry put in, or taken out by null. */
export function documentWith(
  book: ProfileBook,
  profile: string,
  type: string,
  entry: Entry | null,
): ProfileDocument {
  const [, parent] = profileNamed(book, profile).lineage;
  const inherited = parent === undefined ? null : catalogOf(book, parent);
  const own = asWritten(book.own(profile) ?? {});
  return parseProfile(jsonAsWritten(withEntry(own, inherited, type, entry)));
}
