import type { DeliveryState } from '@hookjet/records';
import type { DeliveryView } from '../history';

export type DeliveryStatus = 'pending' | 'delivered' | 'failed';

/** Our states, for providers that tell only three apart. Their `failed` is final; ours is not. */
export const STATES_OF: Readonly<Record<DeliveryStatus, readonly DeliveryState[]>> = {
  pending: ['pending', 'delivering', 'failed'],
  delivered: ['succeeded'],
  failed: ['dead', 'cancelled'],
};

export const DELIVERY_STATUSES = Object.keys(STATES_OF) as DeliveryStatus[];

export const statusOf = (state: DeliveryState): DeliveryStatus =>
  DELIVERY_STATUSES.find((status) => STATES_OF[status].includes(state)) ?? 'pending';

type Outcome = Pick<DeliveryView, 'error_code' | 'error_detail' | 'response_status'>;

/** Why an attempt failed, as one text; null if it did not. */
export function errorOf({ error_code, error_detail, response_status }: Outcome): string | null {
  if (error_code === null) return null;
  return error_detail ?? (response_status === null ? error_code : `HTTP ${response_status}`);
}
