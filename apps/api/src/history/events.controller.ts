import { Controller, Get, Header, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../access';
import { Answers, ApiPage, Operation, type Page, Text } from '../http';
import { EventDetailView, EventView } from './event-views';
import { EventsService } from './events.service';
import { FILTER, PeriodQuery } from './list-query';

class EventsQuery extends PeriodQuery {
  @Text(FILTER) type?: string;
  @Text(FILTER) reference?: string;
  @Text({ ...FILTER, description: "A user's id" }) recipient?: string;
}

@ApiTags('Events')
@Access('admin', { needs: 'read' })
@Controller('v1/workspaces/:ws/events')
export class EventsController {
  constructor(private readonly events: EventsService) {}

  @Get()
  @Operation('Events_list', 'List events, newest first (admins only)')
  @ApiPage(EventView)
  list(@CurrentCaller() caller: Caller, @Query() query: EventsQuery): Promise<Page<EventView>> {
    return this.events.list(caller, query, query);
  }

  @Get(':id')
  @Operation('Events_read', 'Read an event, and what became of it at each endpoint (admins only)')
  @Answers(200, EventDetailView)
  @Header('content-type', 'application/json; charset=utf-8')
  read(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Buffer> {
    return this.events.detail(caller, id);
  }
}
