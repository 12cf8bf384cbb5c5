import { explainFailure as explainToOwner } from '@hookjet/text';
import { reword } from '../api/site';
import type { Delivery, DeliveryState } from '../api/types';
import type { StatusProps } from '../ui/values';

export const explainFailure: typeof explainToOwner = (code, detail) => {
  const { short, title, text } = explainToOwner(code, detail);
  return { short, title: reword(title), text: reword(text) };
};

export const STATES: Record<DeliveryState, StatusProps> = {
  succeeded: { tone: 'good', label: 'Succeeded' },
  failed: { tone: 'warn', label: 'Retrying' },
  dead: { tone: 'bad', label: 'Failed' },
  pending: { tone: 'info', label: 'Waiting' },
  delivering: { tone: 'info', label: 'Sending' },
  cancelled: { tone: 'idle', label: 'Cancelled' },
};

/** What an attempt, or a delivery's last one, came to, in a word or two. */
export function resultOf(
  last: Pick<Delivery, 'error_code' | 'error_detail' | 'response_status'>,
): string | null {
  if (last.error_code) return explainFailure(last.error_code, last.error_detail).short;
  return last.response_status ? `HTTP ${last.response_status}` : null;
}

export const GIVEN_UP: Record<NonNullable<Delivery['dead_reason']>, string> = {
  retries_exhausted: 'None. Every retry was used.',
  expired: 'None. The time for retries ran out.',
  gone: 'None. A 410 answer ends the retries.',
  backlog_full: 'None. The endpoint’s queue was too long or too old.',
  lost: 'None. It was lost in a fault on the sending side, and can be sent again.',
};

export const WAITING: Record<NonNullable<Delivery['waiting_for']>, string> = {
  rate_limit: 'When the rate limit allows',
  pause: 'When the endpoint answers again. It is paused after many failures.',
  order: 'In its turn, as this endpoint receives events in order',
  retry_after: 'After the wait that the endpoint asked for with Retry-After',
  suspension: 'When sending is resumed. It is suspended, and this delivery waits.',
};
