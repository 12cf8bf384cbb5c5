import { Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { type Caller, CurrentCaller } from '../../access';
import { DeliveriesService } from '../../history';
import { Choice, Whole } from '../../http';
import { EndpointFinder } from '../../management';
import { ResendService, TestSender } from '../../resend';
import { DELIVERY_STATUSES, type DeliveryStatus, STATES_OF } from '../delivery-status';
import { ProviderRoutes } from '../provider-routes';
import { translateInput } from '../translate-input';
import { SYNCWORDS } from './syncwords';
import { type Answer, deliveryOf, testOf } from './views';

class DeliveryQuery {
  @Whole({ optional: true, inQuery: true, min: 1 }) page: number = 1;
  @Whole({ optional: true, inQuery: true, min: 1, max: 250 }) perPage: number = 50;
  @Choice(DELIVERY_STATUSES, { optional: true }) status?: DeliveryStatus;
}

const QUERY_FIELDS = { page: 'page', perPage: 'perPage', status: 'status' };

@ProviderRoutes(SYNCWORDS, 'webhooks/:id')
export class SyncWordsDeliveriesController {
  constructor(
    private readonly finder: EndpointFinder,
    private readonly deliveries: DeliveriesService,
    private readonly resend: ResendService,
    private readonly tests: TestSender,
  ) {}

  @Post('test')
  @HttpCode(200)
  async test(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Answer> {
    return { data: testOf(await this.tests.send(caller, id)) };
  }

  @Get('deliveries')
  async list(
    @CurrentCaller() caller: Caller,
    @Param('id') endpointId: string,
    @Query() query: unknown,
  ): Promise<Answer> {
    const { status, page, perPage } = await translateInput(DeliveryQuery, query, QUERY_FIELDS);
    await this.finder.visible(caller, endpointId);
    const filter = { endpointId, states: status && STATES_OF[status] };
    const { data, total } = await this.deliveries.listNumbered(caller, filter, { page, perPage });
    return {
      data: data.map(deliveryOf),
      meta: { page, perPage, total, totalPages: Math.ceil(total / perPage) },
    };
  }

  @Post('deliveries/:eventId/retry')
  @HttpCode(202)
  async retry(
    @CurrentCaller() caller: Caller,
    @Param('id') endpointId: string,
    @Param('eventId') eventId: string,
  ): Promise<Answer> {
    await this.finder.visible(caller, endpointId);
    const { id } = await this.deliveries.ofEvent(caller, endpointId, eventId);
    return { data: deliveryOf(await this.resend.retry(caller, id)) };
  }
}
