import type { Profile, ProfileBook } from '@hookjet/profiles';

/** For a name that was checked when it was stored. */
export function profileNamed(book: ProfileBook, name: string): Profile {
  const profile = book.get(name);
  if (!profile) throw new Error(`the profile ${name} is in use, but is not known`);
  return profile;
}
