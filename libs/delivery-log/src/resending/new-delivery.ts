import type { EndpointSnapshot, WorkspaceSnapshot } from '@hookjet/directory';
import {
  aliasFor,
  type Delivery,
  type PendingDelivery,
  type Pack,
  type Stamp,
} from '@hookjet/records';

/** An endpoint, with the revision of the workspace that it was seen in. */
export interface Target {
  readonly workspace: WorkspaceSnapshot;
  readonly endpoint: EndpointSnapshot;
}

/** The first attempt at a new delivery of these bytes, under `stamp`. */
export function newDelivery(
  { workspace, endpoint }: Target,
  source: Omit<Delivery, 'stamp'>,
  stamp: Stamp,
  body: Buffer,
  now = Date.now(),
): PendingDelivery {
  const alias = endpoint.profile.integerDeliveryIds ? aliasFor(stamp, endpoint.uid) : undefined;
  return {
    delivery: { ...source, stamp, alias },
    progress: { attempt: 1, step: 0, runStartedAt: now },
    revision: workspace.revision,
    body,
  };
}

export function packOf(sharedRevision: number, deliveries: readonly PendingDelivery[]): Pack {
  return { kind: 'pack', sharedRevision, decisions: [], deliveries };
}
