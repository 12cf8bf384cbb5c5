import { createHmac, createSecretKey, sign } from 'node:crypto';
import type { Profile } from '@hookjet/profiles';
import { type Algorithm, hmacKeyOf, privateKeyOf } from './secret';

/** Gives one signature, with its prefix, over `before`, the body and `after`. */
export type Signer = (before: string, body: Buffer, after: string) => string;

function signedContent(before: string, body: Buffer, after: string): Buffer {
  return Buffer.concat([Buffer.from(before), body, Buffer.from(after)]);
}

export function signerFor(profile: Profile, algorithm: Algorithm, secret: string): Signer {
  const { hash, encoding, prefix, ed25519Prefix } = profile.signature;
  if (algorithm === 'ed25519') {
    const key = privateKeyOf(secret);
    return (...content) =>
      ed25519Prefix + sign(null, signedContent(...content), key).toString(encoding);
  }
  const key = createSecretKey(hmacKeyOf(profile, secret));
  return (before, body, after) => {
    const hmac = createHmac(hash, key).update(before).update(body);
    return prefix + (after ? hmac.update(after) : hmac).digest(encoding);
  };
}
