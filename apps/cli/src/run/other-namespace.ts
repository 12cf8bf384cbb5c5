import type { Settings } from '@hookjet/settings';
import { Failure } from '../failure';

/** Under another namespace, what was accepted would wait for ever in streams that nothing reads. */
export function refuseOtherNamespace({ namespace }: Settings, inUse: string | undefined): void {
  if (inUse === undefined || inUse === namespace) return;
  throw new Failure(
    `HOOKJET_NAMESPACE is ${namespace}, but this database's work is in the streams of ${inUse}. Set it to ${inUse}, or correct HOOKJET_DATABASE_URL. To move an installation, back it up and restore it under the new namespace.`,
  );
}
