import type { Endpoint, EndpointScope } from '@hookjet/storage';
import { type EndpointFilter, maskedUrl } from '../../management';

export type WebhookStatus = 'active' | 'inactive' | 'failed';

/** Each of Fellow's statuses, as the endpoints that have it. */
export const STATUS_FILTERS = {
  active: { status: 'active' },
  inactive: { status: 'disabled', disabled_reasons: ['manual'] },
  failed: { status: 'disabled', disabled_reasons: ['failing', 'gone'] },
} satisfies Record<WebhookStatus, Partial<EndpointFilter>>;

export interface Webhook {
  id: string;
  url: string;
  description: string;
  status: WebhookStatus;
  scope: EndpointScope;
  enabled_events: string[];
  secret?: string;
  created_at: string;
  updated_at: string;
}

function statusOf({ status, disabledReason }: Endpoint): WebhookStatus {
  if (status === 'active') return 'active';
  return disabledReason === 'manual' ? 'inactive' : 'failed';
}

const toTheSecond = (time: Date): string => time.toISOString().replace(/\.\d+Z$/, 'Z');

export function webhookOf(endpoint: Endpoint, secret?: string): Webhook {
  return {
    id: endpoint.id,
    url: maskedUrl(endpoint),
    description: endpoint.description,
    status: statusOf(endpoint),
    scope: endpoint.scope,
    enabled_events: endpoint.eventTypes,
    secret,
    created_at: toTheSecond(endpoint.createdAt),
    updated_at: toTheSecond(endpoint.updatedAt),
  };
}
