import type { EndpointSnapshot } from '@hookjet/directory';
import { aliasFor, type Delivery, type Job, type Pack, type Stamp } from '@hookjet/records';
import { Problem } from '../http';
import type { Target } from '../log/sight';

export function requireUnblocked({ blockedBy }: EndpointSnapshot): void {
  if (blockedBy === null) return;
  throw new Problem(409, 'ENDPOINT_BLOCKED', `The endpoint is blocked (${blockedBy})`, {
    facts: { blocked_by: blockedBy },
  });
}

export function requireSendable(endpoint: EndpointSnapshot): void {
  if (!endpoint.active) {
    throw new Problem(409, 'ENDPOINT_DISABLED', 'The endpoint is turned off; turn it on first');
  }
  requireUnblocked(endpoint);
}

/** The first attempt at a new delivery of these bytes, under `stamp`. */
export function firstJob(
  { workspace, endpoint }: Target,
  source: Omit<Delivery, 'stamp'>,
  stamp: Stamp,
  body: Buffer,
): Job {
  const alias = endpoint.profile.integerDeliveryIds ? aliasFor(stamp, endpoint.uid) : undefined;
  return {
    delivery: { ...source, stamp, alias },
    progress: { attempt: 1, step: 0, runStartedAt: Date.now() },
    revision: workspace.revision,
    body,
  };
}

export function packOf(sharedRevision: number, jobs: readonly Job[]): Pack {
  return { kind: 'pack', sharedRevision, decisions: [], jobs };
}
