import type { Profile, ProfileBook } from '@hookjet/profiles';
import { Keyring } from '@hookjet/secrets';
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

export function requireKeyring(keyring: Keyring): void {
  if (keyring.configured) return;
  const detail = 'Webhook delivery is not configured: HOOKJET_SECRETS_KEY is not set';
  throw new Problem(503, 'WEBHOOK_DELIVERY_UNCONFIGURED', detail);
}
