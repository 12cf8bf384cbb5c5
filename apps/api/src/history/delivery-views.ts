import { lastOutcome, type LoggedDelivery, STATES, TEST_BODY_KEY } from '@hookjet/delivery-log';
import type { EndpointSnapshot } from '@hookjet/directory';
import { type Attempt, deliveryId, type DeliveryState, timeOf } from '@hookjet/records';
import { isoTime } from '@hookjet/text';
import { ApiProperty } from '@nestjs/swagger';
import { Choice, Flag, NestedList, Text, TextMap, Time, Whole } from '../http';

const NULLABLE = { nullable: true };
const WAITS = ['rate_limit', 'pause', 'order', 'retry_after', 'suspension'] as const;
const DEAD_REASONS = ['retries_exhausted', 'expired', 'gone', 'backlog_full', 'lost'];

export interface ShownDelivery extends LoggedDelivery {
  readonly withdrawn?: boolean;
}

export class AttemptView {
  @Whole() number!: number;
  @Time() started_at!: string;
  @Whole({ nullable: true, description: 'Null while it is open, or if it was interrupted' })
  duration_ms!: number | null;
  @TextMap() request_headers!: Readonly<Record<string, string>>;
  @Whole(NULLABLE) response_status!: number | null;
  @Text(NULLABLE) response_excerpt!: string | null;
  @Text(NULLABLE) error_code!: string | null;
  @Text(NULLABLE) error_detail!: string | null;
}

export class DeliveryView {
  @Text() id!: string;
  @Text() endpoint_id!: string;
  @Text() event_id!: string;
  @Text({
    description:
      "The event's id on the wire. It is `event_id`, unless each recipient gets their own",
  })
  message_id!: string;
  @Text() event_type!: string;
  @Text({ nullable: true, description: "The event's" }) reference!: string | null;
  @Choice(STATES) state!: DeliveryState;
  @Whole() attempt_count!: number;
  @Time(NULLABLE) next_attempt_at!: string | null;
  @Choice(WAITS, NULLABLE) waiting_for!: (typeof WAITS)[number] | null;
  @Choice(DEAD_REASONS, NULLABLE) dead_reason!: string | null;
  @Text({
    nullable: true,
    description:
      'If it is dead or cancelled: the id of the delivery that got its event to the endpoint after all',
  })
  made_good_by!: string | null;
  @Whole({ nullable: true, description: 'Of the last attempt' }) response_status!: number | null;
  @Text({ nullable: true, description: 'Of the last attempt' }) error_code!: string | null;
  @Text({ nullable: true, description: 'Of the last attempt' }) error_detail!: string | null;
  @Flag() redelivery!: boolean;
  @Flag() test!: boolean;
  @Flag({ description: 'Its body and the replies to it are gone for good' }) erased!: boolean;
  @Flag({ description: 'Its event was taken back, and is not sent again' }) withdrawn!: boolean;
  @Time() created_at!: string;
}

export class DeliveryDetail extends DeliveryView {
  @ApiProperty({
    type: String,
    nullable: true,
    description: 'The bytes sent. Null for a withdrawn event that the endpoint had not received',
  })
  body!: string | null;
  @Flag({
    description:
      'The body and the replies are not for this caller: a viewer, or an admin where the event was for its recipients only',
  })
  withheld!: boolean;
  @NestedList(AttemptView) attempts!: AttemptView[];
}

export function attemptView(attempt: Attempt): AttemptView {
  return {
    number: attempt.number,
    started_at: isoTime(attempt.startedAt),
    duration_ms: attempt.durationMs ?? null,
    request_headers: attempt.requestHeaders,
    response_status: attempt.responseStatus ?? null,
    response_excerpt: attempt.responseExcerpt ?? null,
    error_code: attempt.errorCode ?? null,
    error_detail: attempt.errorDetail ?? null,
  };
}

function waitingFor(
  state: DeliveryState,
  endpoint: EndpointSnapshot,
  paused: boolean,
  backsOff: boolean,
): DeliveryView['waiting_for'] {
  if (state !== 'pending' && state !== 'failed') return null;
  if (endpoint.suspended) return 'suspension';
  if (backsOff) return 'retry_after';
  if (paused) return 'pause';
  if (state === 'failed') return null;
  if (endpoint.ordered) return 'order';
  const limit = endpoint.rateLimit ?? endpoint.profile.rateLimit ?? endpoint.workspaceRateLimit;
  return limit === null ? null : 'rate_limit';
}

export function deliveryView(
  stored: ShownDelivery,
  endpoint: EndpointSnapshot,
  paused: boolean,
  backOffEnd = 0,
): DeliveryView {
  const { delivery, state } = stored;
  const waits = state === 'pending' || state === 'failed';
  const backsOff = waits && backOffEnd > Math.max(Date.now(), stored.nextAttemptAt ?? 0);
  const nextAttemptAt = backsOff ? backOffEnd : stored.nextAttemptAt;
  const outcome = lastOutcome(stored);
  return {
    id: deliveryId(delivery),
    endpoint_id: endpoint.id,
    event_id: delivery.eventId,
    message_id: delivery.messageId ?? delivery.eventId,
    event_type: delivery.eventType,
    reference: stored.reference ?? null,
    state,
    attempt_count: stored.attemptCount,
    next_attempt_at: nextAttemptAt === undefined ? null : isoTime(nextAttemptAt),
    waiting_for: waitingFor(state, endpoint, paused, backsOff),
    dead_reason: stored.deadReason ?? null,
    made_good_by: stored.madeGoodBy ? deliveryId(stored.madeGoodBy) : null,
    response_status: outcome?.responseStatus ?? null,
    error_code: outcome?.errorCode ?? null,
    error_detail: outcome?.errorDetail ?? null,
    redelivery: delivery.stamp !== delivery.acceptance,
    test: delivery.bodyKey === TEST_BODY_KEY,
    erased: stored.erased,
    withdrawn: stored.withdrawn ?? false,
    created_at: isoTime(timeOf(delivery.stamp)),
  };
}
