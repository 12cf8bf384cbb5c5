import { STATES } from '@hookjet/delivery-log';
import type { DeliveryState } from '@hookjet/records';
import { ApiProperty, IntersectionType } from '@nestjs/swagger';
import { EventView } from '../../history';
import { Choice, Flag, NestedList, Text, Time } from '../../http';
import { RefusalView } from '../../refusals';
import { EndpointSummary } from '../endpoints/endpoint-summary';
import { OfWorkspace } from '../owners';

export const KINDS = ['workspaces', 'events', 'deliveries', 'endpoints', 'refusals'] as const;

export class SearchQuery {
  @Text({
    max: 2100,
    pattern: { test: /\S/, message: 'must not be empty' },
    description:
      "Part of a workspace's id or name; an event's id, reference or id on the wire; the id of a delivery or an endpoint; or a host or the start of a URL",
  })
  q!: string;
}

export class FoundWorkspace {
  @Text() id!: string;
  @Text() name!: string;
  @Text() profile!: string;
  @Flag() suspended!: boolean;
}

export class FoundEvent extends IntersectionType(OfWorkspace, EventView) {}

export class FoundDelivery extends OfWorkspace {
  @Text() id!: string;
  @Text() endpoint_id!: string;
  @Text() event_id!: string;
  @Text({ description: "The event's id on the wire" }) message_id!: string;
  @Text() event_type!: string;
  @Choice(STATES) state!: DeliveryState;
  @Time() created_at!: string;
}

export class SearchView {
  @NestedList(FoundWorkspace, { description: 'The closest first' }) workspaces!: FoundWorkspace[];
  @NestedList(FoundEvent, { description: 'Newest first' }) events!: FoundEvent[];
  @NestedList(FoundDelivery) deliveries!: FoundDelivery[];
  @NestedList(EndpointSummary) endpoints!: EndpointSummary[];
  @NestedList(RefusalView) refusals!: RefusalView[];
  @ApiProperty({ enum: KINDS, isArray: true, description: 'The lists that were cut off at 20' })
  more!: (typeof KINDS)[number][];
}
