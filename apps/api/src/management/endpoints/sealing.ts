import { type EndpointSecrets, sealSecrets } from '@hookjet/directory';
import type { EndpointUid } from '@hookjet/records';
import type { Keyring } from '@hookjet/secrets';
import { publicKeyOf, type SigningKeys, withSerials } from '@hookjet/signing';
import type { Endpoint } from '@hookjet/storage';
import { outlineOf } from './credentials';
import type { VerificationKey } from './endpoint-view';

export type SecretColumns = Pick<
  Endpoint,
  'secrets' | 'signature' | 'publicKey' | 'previousSecretExpiresAt' | 'credentialOutline'
>;

export function verificationKeyOf({ algorithm, secret }: SigningKeys): VerificationKey {
  return algorithm === 'hmac' ? { secret } : { public_key: publicKeyOf(secret) };
}

/** The sealed secrets, and what may be shown of them. A secret that has expired is dropped. */
export function secretColumns(
  keyring: Keyring,
  uid: EndpointUid,
  secrets: EndpointSecrets,
): SecretColumns {
  const { credentials } = secrets;
  const signing = withSerials(secrets.signing);
  const previous = signing.previous.filter(({ expiresAt }) => expiresAt > Date.now());
  const expiries = previous.map(({ expiresAt }) => expiresAt);
  return {
    secrets: sealSecrets(keyring, uid, { signing: { ...signing, previous }, credentials }),
    signature: signing.algorithm,
    publicKey: verificationKeyOf(signing).public_key ?? null,
    previousSecretExpiresAt: expiries.length > 0 ? new Date(Math.max(...expiries)) : null,
    credentialOutline: outlineOf(credentials),
  };
}
