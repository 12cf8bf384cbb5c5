import type { StoredEvent } from '@hookjet/delivery-log';
import { type EventOutcome, timeOf } from '@hookjet/records';
import { isoTime } from '@hookjet/text';
import type { Actor } from '../access';
import { AnyObject, Choice, Flag, Nested, NestedList, Text, TextList, Time } from '../http';
import { DeliveryView } from './delivery-views';

const OUTCOMES: EventOutcome[] = [
  'held',
  'collapsed',
  'retracted',
  'routed',
  'set_aside',
  'erased',
  'withdrawn',
];

const NO_DELIVERY = [
  'not_routed',
  'test_event',
  'created_later',
  'not_a_recipient',
  'recipients_only',
  'filtered',
  'expired',
  'not_subscribed',
] as const;

const AUDIENCES = ['all', 'recipients'] as const;

export type NoDelivery = (typeof NO_DELIVERY)[number];

export class EventView {
  @Text() id!: string;
  @Text() type!: string;
  @Text({ nullable: true }) reference!: string | null;
  @TextList() recipients!: readonly string[];
  @Choice(AUDIENCES) audience!: (typeof AUDIENCES)[number];
  @Text({ nullable: true, description: 'Of the key that published it. Only the operator is told' })
  producer_key_id!: string | null;
  @Text({
    nullable: true,
    description: 'The source that it was read from. Only the operator is told',
  })
  source!: string | null;
  @Choice(OUTCOMES) outcome!: EventOutcome;
  @Text({ nullable: true, description: 'The id of the event that it went out as' })
  collapsed_into!: string | null;
  @Text({ nullable: true, description: 'Why it was set aside' }) reason!: string | null;
  @Flag({ description: 'Its content is gone for good' }) erased!: boolean;
  @Time() occurred_at!: string;
  @Time() accepted_at!: string;
}

export class EventAtEndpoint {
  @Text() endpoint_id!: string;
  @Nested(DeliveryView, { nullable: true }) delivery!: DeliveryView | null;
  @Choice(NO_DELIVERY, { nullable: true, description: 'Why there is no delivery' })
  reason!: NoDelivery | null;
  @Flag({ description: 'With `not_subscribed`: it would get the type, were that not explicit' })
  needs_name!: boolean;
}

export class EventDetailView extends EventView {
  @AnyObject({
    nullable: true,
    description:
      'As it was published, with no additions. Null if it was withdrawn, retracted or erased, is for its recipients only, or is no longer known; and for a viewer',
  })
  data!: object | null;
  @NestedList(EventAtEndpoint) endpoints!: EventAtEndpoint[];
}

/** Which of the provider's services made an event is not its customers' business. */
export function eventView(event: StoredEvent, { operator }: Pick<Actor, 'operator'>): EventView {
  return {
    id: event.id,
    type: event.type,
    reference: event.reference,
    recipients: event.recipients ?? [],
    audience: event.audience ?? 'all',
    producer_key_id: operator ? event.producer_key_id : null,
    source: operator ? event.source : null,
    outcome: event.outcome,
    collapsed_into: event.collapsedInto ?? null,
    reason: event.reason ?? null,
    erased: event.erased,
    occurred_at: isoTime(Number(event.occurred_at)),
    accepted_at: isoTime(timeOf(event.acceptance)),
  };
}
