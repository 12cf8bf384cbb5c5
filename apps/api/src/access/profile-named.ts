import type { Profile, ProfileBook } from '@hookjet/profiles';
import { Problem } from '../http';

/** For a name that was checked when it was stored. */
export function profileNamed(book: ProfileBook, name: string): Profile {
  const profile = book.get(name);
  if (!profile) throw new Error(`the profile ${name} is in use, but is not known`);
  return profile;
}

/** For a name that a request gave as `profile`. */
export function chosenProfile(book: ProfileBook, name: string): Profile {
  const profile = book.get(name);
  if (!profile) throw Problem.field('profile', 'is not a known profile', 'PROFILE_UNKNOWN');
  return profile;
}
