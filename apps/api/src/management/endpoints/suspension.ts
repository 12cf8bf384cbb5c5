import type { Suspension } from '@hookjet/storage';

export type Suspender = 'installation' | 'workspace' | 'endpoint';

type Suspendable = Readonly<Pick<Suspension, 'suspended'>>;

/** The widest, since lifting a narrower one would change nothing. */
export function suspenderOf(
  installation: Suspendable,
  workspace: Suspendable,
  endpoint: Suspendable,
): Suspender | null {
  if (installation.suspended) return 'installation';
  if (workspace.suspended) return 'workspace';
  return endpoint.suspended ? 'endpoint' : null;
}
