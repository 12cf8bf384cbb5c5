import {
  asWritten,
  jsonAsWritten,
  parseProfile,
  ProfileBook,
  type ProfileDocument,
} from '@hookjet/profiles';
import { StoredProfile } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { chosenProfile } from '../../access';

const BUILT_IN = new ProfileBook();

/** The JSON of the operator's own profiles, by name. */
export type ProfileTexts = ReadonlyMap<string, string>;

export async function readProfiles(em: EntityManager): Promise<ProfileTexts> {
  const rows = await em.findAll(StoredProfile, { disableIdentityMap: true });
  return new Map(rows.map((row) => [row.name, row.document]));
}

export const bookOf = (texts: ProfileTexts): ProfileBook =>
  new ProfileBook(new Map([...texts].map(([name, text]) => [name, parseProfile(text)])));

export async function writeProfile(
  em: EntityManager,
  name: string,
  document: ProfileDocument,
): Promise<void> {
  const text = jsonAsWritten(asWritten(document));
  await em.upsert(StoredProfile, { name, document: text, updatedAt: new Date() });
}

/**
 * Call it in any change that puts a workspace or an endpoint on a profile. It refuses one that has
 * just been deleted, and makes a deletion wait for the change, which then counts as a use.
 */
export async function holdProfiles(
  em: EntityManager,
  names: Iterable<string | null | undefined>,
): Promise<void> {
  const own = [...new Set(names)].flatMap((name) =>
    name && !BUILT_IN.isBuiltIn(name) ? name : [],
  );
  if (own.length === 0) return;
  const held = await em.execute<{ name: string }[]>(
    'select name from profiles where name in (?) order by name for key share',
    [own],
  );
  const gone = own.find((name) => !held.some((row) => row.name === name));
  if (gone !== undefined) chosenProfile(BUILT_IN, gone);
}
