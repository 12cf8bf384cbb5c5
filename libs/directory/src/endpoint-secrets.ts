import type { EndpointUid } from '@hookjet/records';
import type { Keyring } from '@hookjet/secrets';
import type { PreviousSecret, SigningKeys } from '@hookjet/signing';
import type { EndpointSecrets } from './snapshot';

/** The first release sealed one previous secret or none, where there is now a list. */
interface Sealed extends Omit<EndpointSecrets, 'signing'> {
  readonly signing: Omit<SigningKeys, 'previous'> & {
    previous?: PreviousSecret | PreviousSecret[];
  };
}

/** Binding the seal to the uid makes a value that is copied to another row unreadable. */
const contextOf = (uid: EndpointUid): string => `endpoint:${uid}`;

export function sealSecrets(keyring: Keyring, uid: EndpointUid, secrets: EndpointSecrets): string {
  return keyring.seal(JSON.stringify(secrets), contextOf(uid));
}

export function openSecrets(
  keyring: Keyring,
  { uid, secrets }: { uid: EndpointUid; secrets: string },
): EndpointSecrets {
  const { signing, credentials } = JSON.parse(keyring.open(secrets, contextOf(uid))) as Sealed;
  return { signing: { ...signing, previous: [signing.previous ?? []].flat() }, credentials };
}
