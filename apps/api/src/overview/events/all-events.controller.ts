import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access } from '../../access';
import { ApiPage, Operation, type Page } from '../../http';
import { AllEvents, AllEventsQuery, EventWithWorkspace } from './all-events';

@ApiTags('Events')
@Access('operator', { needs: 'read' })
@Controller('v1/events')
export class AllEventsController {
  constructor(private readonly events: AllEvents) {}

  @Get()
  @Operation('Events_listAll', 'Find events in every workspace, by id or reference')
  @ApiPage(EventWithWorkspace)
  list(@Query() query: AllEventsQuery): Promise<Page<EventWithWorkspace>> {
    return this.events.list(query);
  }
}
