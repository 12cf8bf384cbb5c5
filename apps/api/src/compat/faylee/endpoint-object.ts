import { subscribedTypes } from '@hookjet/policy';
import type { Profile } from '@hookjet/profiles';
import type { DisabledReason } from '@hookjet/storage';
import type { EndpointView } from '../../management';

interface DeliveryObject {
  id: number | string;
  event_type: string;
  state: string;
  response_code: number | null;
  error_code: string | null;
  created_at: Date | string;
}

export interface EndpointObject {
  id: number | string;
  name: string;
  url: string;
  subscribed_events: string[];
  active: boolean;
  disabled_reason: DisabledReason | null;
  created_at: Date;
  disabled_explanation: string | null;
  previous_secret_expires_at: Date | null;
  latest_delivery: DeliveryObject | null;
}

const EXPLANATIONS: Readonly<Record<DisabledReason, string>> = {
  manual: 'This endpoint was turned off by hand.',
  failing: 'This endpoint was turned off because its deliveries kept failing.',
  gone: 'This endpoint was turned off because it answered 410 Gone.',
};

/** An id that was made under another profile is no number, and stays as it is. */
function numbered(id: string): number | string {
  const number = Number(id);
  return Number.isSafeInteger(number) && String(number) === id ? number : id;
}

/** In the catalog's order, with any pattern that was set through `/v1` spelled out. */
function subscribedEvents(subscription: string[], profile: Profile): string[] {
  if (!profile.eventTypes) return subscription;
  return subscribedTypes(profile, subscription).map(({ name }) => name);
}

function deliveryObject(delivery: NonNullable<EndpointView['latest_delivery']>): DeliveryObject {
  return {
    id: numbered(delivery.id),
    event_type: delivery.event_type,
    // Faylee has one state for every delivery that will not be tried again.
    state: delivery.state === 'cancelled' ? 'dead' : delivery.state,
    response_code: delivery.response_status,
    error_code: delivery.error_code,
    created_at: delivery.created_at,
  };
}

export function endpointObject(view: EndpointView, profile: Profile): EndpointObject {
  return {
    id: numbered(view.id),
    name: view.name ?? '',
    url: view.url,
    subscribed_events: subscribedEvents(view.event_types, profile),
    active: view.status === 'active',
    disabled_reason: view.disabled_reason,
    created_at: view.created_at,
    disabled_explanation: view.disabled_reason && EXPLANATIONS[view.disabled_reason],
    previous_secret_expires_at: view.previous_secret_expires_at,
    latest_delivery: view.latest_delivery && deliveryObject(view.latest_delivery),
  };
}
