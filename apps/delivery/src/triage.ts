import type { EndpointSnapshot } from '@hookjet/directory';
import { hasExpired } from '@hookjet/policy';
import type { Job } from '@hookjet/records';

export type Triage = 'cancel' | 'expire' | 'early' | 'send';

export interface Standing {
  readonly endpoint: EndpointSnapshot;
  /** Disabled, here or in Postgres, or blocked. */
  readonly off: boolean;
  readonly maxAge: number;
}

/** What is to become of a job, before any question of whose turn it is. */
export function triage(job: Job, { endpoint, off, maxAge }: Standing, now: number): Triage {
  // Turning an endpoint off cancels what waits, even if it is on again before we look.
  if (off || job.revision < endpoint.enabledRevision) return 'cancel';
  const { dueAt, runStartedAt } = job.progress;
  if (hasExpired(job.progress, endpoint.profile.retry, now)) return 'expire';
  if (now - (dueAt ?? runStartedAt) > maxAge) return 'expire';
  return dueAt !== undefined && dueAt > now ? 'early' : 'send';
}
