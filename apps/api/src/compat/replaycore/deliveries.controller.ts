import { Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { type Caller, CurrentCaller } from '../../access';
import { DeliveriesService, type DeliveryView } from '../../history';
import { Choice, Id, mapPage, type Page, PageQuery } from '../../http';
import { ResendService } from '../../resend';
import {
  DELIVERY_STATUSES,
  type DeliveryStatus,
  errorOf,
  STATES_OF,
  statusOf,
} from '../delivery-status';
import { ProviderRoutes } from '../provider-routes';
import { REPLAYCORE } from './replaycore';

class DeliveryQuery extends PageQuery {
  @Id({ optional: true }) webhook_id?: string;
  @Id({ optional: true }) event_id?: string;
  @Choice(DELIVERY_STATUSES, { optional: true }) status?: DeliveryStatus;
}

function deliveryOf(delivery: DeliveryView, attempts = delivery.attempt_count): object {
  return {
    id: delivery.id,
    webhook_id: delivery.endpoint_id,
    event_id: delivery.event_id,
    event: delivery.event_type,
    status: statusOf(delivery.state),
    retry_count: Math.max(0, attempts - 1),
    last_status: delivery.response_status,
    last_error: errorOf(delivery),
    created_at: delivery.created_at,
  };
}

@ProviderRoutes(REPLAYCORE, 'v1/webhooks/deliveries')
export class ReplayCoreDeliveriesController {
  constructor(
    private readonly deliveries: DeliveriesService,
    private readonly resend: ResendService,
  ) {}

  /** A replay needs a delivery's id, and no request to the receiver carries it. */
  @Get()
  async list(
    @CurrentCaller() caller: Caller,
    @Query() query: DeliveryQuery,
  ): Promise<Page<object>> {
    const { webhook_id: endpointId, event_id: eventId, status } = query;
    const filter = { endpointId, eventId, states: status && STATES_OF[status] };
    return mapPage(await this.deliveries.list(caller, filter, query), (found) => deliveryOf(found));
  }

  /** Its count includes the attempt that it asked for, which may not have been made yet. */
  @Post(':id/replay')
  @HttpCode(202)
  async replay(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<object> {
    const delivery = await this.resend.retry(caller, id, { despiteOthers: true });
    return deliveryOf(delivery, delivery.attempt_number);
  }
}
