import type { Suspension } from '@hookjet/storage';
import { Problem } from '../../http';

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

/** For a request that would go at once, outside the queue. `what` names it. */
export function requireUnsuspended(suspender: Suspender | null, what: string): void {
  if (suspender === null) return;
  const detail = `${what} cannot be sent while the ${suspender} is suspended`;
  throw new Problem(409, 'ENDPOINT_SUSPENDED', detail, { facts: { suspended_by: suspender } });
}
