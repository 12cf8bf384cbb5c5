import { createPrivateKey, createPublicKey, type KeyObject, randomBytes } from 'node:crypto';
import { type Profile, randomText } from '@hookjet/profiles';

export type Algorithm = 'hmac' | 'ed25519';

export interface PreviousSecret {
  readonly secret: string;
  readonly expiresAt: number;
  readonly serial?: number;
}

export interface SigningKeys {
  readonly algorithm: Algorithm;
  readonly secret: string;
  /** Counts an endpoint's secrets, so that one can be named. It is given at the first change. */
  readonly serial?: number;
  /** Newest first. Each signs beside the current one until it expires. */
  readonly previous: readonly PreviousSecret[];
}

export const PRIVATE_KEY_PREFIX = 'whsk_';
const PUBLIC_KEY_PREFIX = 'whpk_';
const STANDARD_PREFIX = 'whsec_';

export const MIN_KEY_BYTES = 16;
const SEED_BYTES = 32;
const MAX_SECRET_LENGTH = 512;
/** The DER that wraps a raw Ed25519 key (RFC 8410), since Node takes no raw ones. */
const PKCS8_HEAD = Buffer.from('302e020100300506032b657004220420', 'hex');
const SPKI_HEAD = Buffer.from('302a300506032b6570032100', 'hex');

/** Either alphabet, padded or not: what the receivers' decoders take. */
const BASE64 = /^[\w+/-]{2,}={0,2}$/;

const bytesAfter = (prefix: string, text: string): Buffer =>
  Buffer.from(text.slice(prefix.length), 'base64');

export function newSecret(profile: Profile, algorithm: Algorithm): string {
  if (algorithm === 'ed25519')
    return PRIVATE_KEY_PREFIX + randomBytes(SEED_BYTES).toString('base64');
  const { prefix, alphabet, length } = profile.secret;
  return prefix + randomText[alphabet](length);
}

function withoutPrefix(profile: Profile, secret: string): string {
  const prefix = [profile.secret.prefix, STANDARD_PREFIX].find(
    (each) => each && secret.startsWith(each),
  );
  return secret.slice(prefix?.length);
}

export function hmacKeyOf(profile: Profile, secret: string): Buffer {
  return profile.signature.key === 'text'
    ? Buffer.from(secret)
    : Buffer.from(withoutPrefix(profile, secret), 'base64');
}

export function privateKeyOf(secret: string): KeyObject {
  const seed = bytesAfter(PRIVATE_KEY_PREFIX, secret).subarray(0, SEED_BYTES);
  return createPrivateKey({ key: Buffer.concat([PKCS8_HEAD, seed]), format: 'der', type: 'pkcs8' });
}

function rawPublicKeyOf(secret: string): Buffer {
  const der = createPublicKey(privateKeyOf(secret)).export({ format: 'der', type: 'spki' });
  return der.subarray(SPKI_HEAD.length);
}

/** The `whpk_` key that verifies what a `whsk_` key signs. */
export function publicKeyOf(secret: string): string {
  return PUBLIC_KEY_PREFIX + rawPublicKeyOf(secret).toString('base64');
}

/** Senders store either the seed alone, or the seed and then the public key. */
function checkPrivateKey(secret: string): string | undefined {
  const bytes = bytesAfter(PRIVATE_KEY_PREFIX, secret);
  const wellFormed = secret.startsWith(PRIVATE_KEY_PREFIX) && BASE64.test(secret);
  if (!wellFormed || (bytes.length !== SEED_BYTES && bytes.length !== 2 * SEED_BYTES)) {
    return `must be ${PRIVATE_KEY_PREFIX} and the base64 of an Ed25519 private key of 32 or 64 bytes`;
  }
  const publicHalf = bytes.subarray(SEED_BYTES);
  return publicHalf.length === 0 || publicHalf.equals(rawPublicKeyOf(secret))
    ? undefined
    : 'holds a public key that does not belong to its private key';
}

/**
 * Why a secret from another sender cannot sign, if it cannot. It need not look like one of ours:
 * the receiver already holds it, and refusing it would break them.
 */
export function checkSecret(
  profile: Profile,
  algorithm: Algorithm,
  secret: string,
): string | undefined {
  if (secret === '' || secret.length > MAX_SECRET_LENGTH) {
    return `must have 1 to ${MAX_SECRET_LENGTH} characters`;
  }
  if (/[\p{Cc}\p{Cs}]/u.test(secret)) return 'must not contain control characters';
  if (/^\*{4,}$/.test(withoutPrefix(profile, secret)))
    return 'is only asterisks; give the secret itself';
  if (algorithm === 'ed25519') return checkPrivateKey(secret);
  if (secret.startsWith(PRIVATE_KEY_PREFIX) || secret.startsWith(PUBLIC_KEY_PREFIX)) {
    return 'is an Ed25519 key, but the signature is "hmac"';
  }
  if (profile.signature.key === 'text' || isEncodedKey(profile, secret)) return undefined;
  return (
    `does not look like a key in base64, which is how this profile reads a secret. If receivers ` +
    `sign with the text itself, use a profile whose signature.key is "text". If they decode it, ` +
    `write it in padded base64 after "${profile.secret.prefix || STANDARD_PREFIX}"`
  );
}

/** Decoding takes almost any word, and would then sign with bytes that no receiver has. */
function isEncodedKey(profile: Profile, secret: string): boolean {
  const encoded = withoutPrefix(profile, secret);
  if (!BASE64.test(encoded)) return false;
  const key = Buffer.from(encoded, 'base64');
  const isLong = key.length >= MIN_KEY_BYTES;
  const saysSo = encoded !== secret || encoded.endsWith('=');
  if (saysSo) return isLong || key.toString('base64') === encoded;
  // Hex, a UUID or words in one case can be exact base64 too. Random bytes almost never look so.
  const looksRandom = /[a-z]/.test(encoded) && /[A-Z]/.test(encoded);
  const unpadded = encoded.replace(/=+$/, '');
  const encodesBack = [key.toString('base64'), key.toString('base64url')].some(
    (form) => form.replace(/=+$/, '') === unpadded,
  );
  return isLong && looksRandom && encodesBack;
}

/** Spaces around a pasted key are no part of it. Those around a text may be. */
export function trimSecret(profile: Profile, algorithm: Algorithm, secret: string): string {
  return algorithm === 'hmac' && profile.signature.key === 'text' ? secret : secret.trim();
}

/** Gives secrets that lack a serial the one of their place. Call it before any is added or dropped. */
export function withSerials(keys: SigningKeys): SigningKeys & { readonly serial: number } {
  const count = keys.previous.length;
  const previous = keys.previous.map((old, index) => ({ serial: count - index, ...old }));
  return { serial: count + 1, ...keys, previous };
}

const ENDING_LENGTH = 4;
/** With fewer characters, its ending would help to guess the rest. */
const MIN_LENGTH_FOR_ENDING = 16;

/** The last characters of what the receiver holds, by which a person can tell it from others. */
export function endingOf(profile: Profile, algorithm: Algorithm, secret: string): string | null {
  const held = algorithm === 'hmac' ? withoutPrefix(profile, secret) : publicKeyOf(secret);
  const characters = [...held.replace(/=+$/, '')];
  return characters.length < MIN_LENGTH_FOR_ENDING
    ? null
    : characters.slice(-ENDING_LENGTH).join('');
}
