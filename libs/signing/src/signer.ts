import { createHmac, type KeyObject, sign } from 'node:crypto';
import type { Profile } from '@hookjet/profiles';
import { type Algorithm, hmacKeyOf, privateKeyOf } from './secret';

interface SecretHolder {
  readonly secret: string;
}

/** Gives one signature, with its prefix. */
export type Signer = (holder: SecretHolder) => string;

/**
 * These are slow to read. An HMAC key is read afresh each time, which costs less than the collection
 * of garbage would if one were kept for each of many endpoints.
 */
const privateKeys = new WeakMap<SecretHolder, KeyObject>();

function privateKeyIn(holder: SecretHolder): KeyObject {
  let key = privateKeys.get(holder);
  if (!key) privateKeys.set(holder, (key = privateKeyOf(holder.secret)));
  return key;
}

/** Its signatures are over `before`, the body and `after`. */
export function signerOf(
  profile: Profile,
  algorithm: Algorithm,
  { before, body, after }: { before: string; body: Buffer; after: string },
): Signer {
  const { hash, encoding, prefix, ed25519Prefix } = profile.signature;
  if (algorithm === 'ed25519') {
    const content = Buffer.concat([Buffer.from(before), body, Buffer.from(after)]);
    return (holder) => ed25519Prefix + sign(null, content, privateKeyIn(holder)).toString(encoding);
  }
  return ({ secret }) => {
    const hmac = createHmac(hash, hmacKeyOf(profile, secret)).update(before).update(body);
    return prefix + (after ? hmac.update(after) : hmac).digest(encoding);
  };
}
