import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { DeliveryState } from '@hookjet/records';
import { Access, type Caller, CurrentCaller } from '../access';
import { Answers, ApiPage, Operation, type Page, Text } from '../http';
import { DeliveriesService } from './deliveries.service';
import { DeliveryStats, StatsQuery, StatsView } from './delivery-stats';
import { DeliveryDetail, DeliveryView } from './delivery-views';
import { FILTER, PeriodQuery } from './list-query';
import { STATES } from '@hookjet/delivery-log';

const STATE = `(${STATES.join('|')})`;

class DeliveriesQuery extends PeriodQuery {
  @Text(FILTER) endpoint_id?: string;
  @Text(FILTER) event_id?: string;
  @Text({ ...FILTER, description: 'A name, or a pattern such as `invoice.*`' }) event_type?: string;
  @Text({
    ...FILTER,
    description:
      "An event's id, its id on the wire, its reference, its type or a pattern, or the id of a delivery or an endpoint",
  })
  search?: string;
  @Text({
    ...FILTER,
    description: `One of ${STATES.join(', ')}, or several with commas between`,
    pattern: {
      test: new RegExp(`^${STATE}(,${STATE})*$`),
      message: `must be one of ${STATES.join(', ')}, or several with commas between`,
    },
  })
  state?: string;
}

@ApiTags('Deliveries')
@Access('member', { needs: 'read' })
@Controller('v1/workspaces/:ws/deliveries')
export class DeliveriesController {
  constructor(
    private readonly deliveries: DeliveriesService,
    private readonly stats: DeliveryStats,
  ) {}

  @Get()
  @Operation('Deliveries_list', 'List deliveries, newest first')
  @ApiPage(DeliveryView)
  list(
    @CurrentCaller() caller: Caller,
    @Query() query: DeliveriesQuery,
  ): Promise<Page<DeliveryView>> {
    const filter = {
      endpointId: query.endpoint_id,
      eventId: query.event_id,
      eventType: query.event_type,
      search: query.search,
      states: query.state?.split(',') as DeliveryState[] | undefined,
      since: query.since,
      until: query.until,
    };
    return this.deliveries.list(caller, filter, query);
  }

  @Get('stats')
  @Operation('Deliveries_readStats', 'Count deliveries over time')
  @Answers(200, StatsView)
  readStats(@CurrentCaller() caller: Caller, @Query() query: StatsQuery): Promise<StatsView> {
    return this.stats.read(caller, query);
  }

  @Get(':id')
  @Operation('Deliveries_read', 'Read a delivery, with its body and attempts')
  @Answers(200, DeliveryDetail)
  read(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<DeliveryDetail> {
    return this.deliveries.detail(caller, id);
  }
}
