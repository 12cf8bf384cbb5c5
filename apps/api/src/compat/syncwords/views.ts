import type { Endpoint } from '@hookjet/storage';
import type { DeliveryView } from '../../history';
import { maskedUrl } from '../../management';
import { TestResult } from '../../resend';
import { errorOf, statusOf } from '../delivery-status';

export interface Answer {
  readonly data: object;
  readonly meta?: object;
}

export function webhookOf(endpoint: Endpoint): object {
  const { id, eventTypes, createdAt } = endpoint;
  return { id, url: maskedUrl(endpoint), events: eventTypes, createdAt };
}

export function deliveryOf(delivery: DeliveryView): object {
  return {
    eventId: delivery.event_id,
    type: delivery.event_type,
    status: statusOf(delivery.state),
    attempts: delivery.attempt_count,
    lastStatus: delivery.response_status,
    lastError: errorOf(delivery),
    nextAttemptAt: delivery.next_attempt_at,
    createdAt: delivery.created_at,
  };
}

export function testOf(result: TestResult): object {
  return {
    eventId: result.event_id,
    delivered: result.succeeded,
    status: result.response_status,
    error: errorOf(result),
    durationMs: result.duration_ms,
  };
}
