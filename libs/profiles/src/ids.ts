import { createHash, hash, randomUUID } from 'node:crypto';
import { customAlphabet } from 'nanoid';
import type { IdFormat, Profile } from './profile';

const CROCKFORD = '0123456789abcdefghjkmnpqrstvwxyz';
const ALPHANUMERIC = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const UUID_PARTS = /(.{8})(.{4})(.{3})(.{3})(.{12}).*/;

/** Each makes text of the given length from the system's secure random source. */
export const randomText = {
  base64: customAlphabet(`${ALPHANUMERIC}+/`),
  alphanumeric: customAlphabet(ALPHANUMERIC),
  hex: customAlphabet('0123456789abcdef'),
};

const ulidTail = customAlphabet(CROCKFORD, 16);

/** Many ids in a row begin alike. */
const latest = { madeAt: NaN, text: '' };

function lowerCaseUlid(madeAt = Date.now(), tail = ulidTail()): string {
  if (madeAt !== latest.madeAt) {
    Object.assign(latest, { madeAt, text: '' });
    for (let rest = madeAt; latest.text.length < 10; rest = Math.floor(rest / 32)) {
      latest.text = CROCKFORD.charAt(rest % 32) + latest.text;
    }
  }
  return latest.text + tail;
}

function newId({ prefix, format }: IdFormat, nextInteger?: number): string {
  switch (format) {
    case 'ulid':
      return prefix + lowerCaseUlid();
    case 'uuid':
      return prefix + randomUUID();
    case 'alphanumeric':
      return prefix + randomText.alphanumeric(16);
    case 'integer':
      if (nextInteger === undefined) throw new Error('an integer id needs the next number');
      return String(nextInteger);
  }
}

export function newEventId(profile: Profile): string {
  return newId(profile.eventIds);
}

/** Looks like `newEventId`'s, but is the same each time that a message with this origin comes. */
export function derivedEventId({ eventIds }: Profile, origin: string, madeAt: number): string {
  const digest = hash('sha256', origin, 'buffer');
  const spelt = (alphabet: string): string =>
    digest.subarray(0, 16).reduce((text, byte) => text + alphabet[byte % alphabet.length], '');
  switch (eventIds.format) {
    case 'ulid':
      return eventIds.prefix + lowerCaseUlid(madeAt, spelt(CROCKFORD));
    case 'uuid':
      return eventIds.prefix + digest.toString('hex').replace(UUID_PARTS, '$1-$2-4$3-a$4-$5');
    default:
      return eventIds.prefix + spelt(ALPHANUMERIC);
  }
}

/** `nextInteger` is needed where `profile.integerEndpointIds`. */
export function newEndpointId(profile: Profile, nextInteger?: number): string {
  return newId(profile.endpointIds, nextInteger);
}

/**
 * The id under which a recipient (or, for null, the workspace) gets an event, where the profile
 * gives each their own. One URL that serves several users can then drop repeats by it.
 */
export function messageIdFor(
  profile: Profile,
  eventId: string,
  recipientUserId: string | null,
): string | undefined {
  if (profile.messageIdPrefix === null) return undefined;
  const digest = createHash('sha256').update(JSON.stringify([eventId, recipientUserId]));
  return profile.messageIdPrefix + digest.digest('hex').slice(0, 32);
}
