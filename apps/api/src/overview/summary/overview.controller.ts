import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access } from '../../access';
import { Answers, Operation } from '../../http';
import { Overview } from './overview';
import { OverviewQuery, OverviewView } from './overview-views';

@ApiTags('Console page (internal)')
@Access('operator', { needs: 'read' })
@Controller('v1/console/overview')
export class OverviewController {
  constructor(private readonly overview: Overview) {}

  @Get()
  @Operation('Console_readOverview', 'Read rates, the backlog, and what needs attention')
  @Answers(200, OverviewView)
  read(@Query() query: OverviewQuery): Promise<OverviewView> {
    return this.overview.read(query);
  }
}
