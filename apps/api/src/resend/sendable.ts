import type { EndpointSnapshot } from '@hookjet/directory';
import type { ShownDelivery } from '../history';
import { Problem } from '../http';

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

export function requireUnbanned({ erased, withdrawn }: ShownDelivery): void {
  if (erased) throw new Problem(409, 'BODY_UNAVAILABLE', "This delivery's event has been erased");
  if (withdrawn)
    throw new Problem(409, 'EVENT_WITHDRAWN', "This delivery's event has been withdrawn");
}
