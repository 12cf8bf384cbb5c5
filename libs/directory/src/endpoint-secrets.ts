import type { EndpointUid } from '@hookjet/records';
import type { Keyring } from '@hookjet/secrets';
import type { EndpointSecrets } from './snapshot';

/** Binding the seal to the uid makes a value that is copied to another row unreadable. */
const contextOf = (uid: EndpointUid): string => `endpoint:${uid}`;

export function sealSecrets(keyring: Keyring, uid: EndpointUid, secrets: EndpointSecrets): string {
  return keyring.seal(JSON.stringify(secrets), contextOf(uid));
}

export function openSecrets(
  keyring: Keyring,
  { uid, secrets }: { uid: EndpointUid; secrets: string },
): EndpointSecrets {
  return JSON.parse(keyring.open(secrets, contextOf(uid))) as EndpointSecrets;
}
