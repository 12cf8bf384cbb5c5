import type { DisabledReason, Endpoint, EndpointStatus, Workspace } from '@hookjet/storage';
import { Choice, Text } from '../../http';
import { maskedUrl } from '../../management';
import { OfWorkspace, ownerView } from '../owners';

/** Enough to tell an endpoint from others, and to link to it. */
export class EndpointSummary extends OfWorkspace {
  @Text() id!: string;
  @Text({ nullable: true }) name!: string | null;
  @Text() url!: string;
  @Choice(['active', 'disabled']) status!: EndpointStatus;
  @Choice(['manual', 'failing', 'gone'], { nullable: true })
  disabled_reason!: DisabledReason | null;
}

export const endpointSummary = (endpoint: Endpoint, owner: Workspace): EndpointSummary => ({
  ...ownerView(owner),
  id: endpoint.id,
  name: endpoint.name,
  url: maskedUrl(endpoint),
  status: endpoint.status,
  disabled_reason: endpoint.disabledReason,
});
