import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access } from '../../access';
import { ApiPage, Operation, type Page } from '../../http';
import { AllEndpoints, AllEndpointsQuery, EndpointWithHealth } from './all-endpoints';

@ApiTags('Endpoints')
@Access('operator', { needs: 'read' })
@Controller('v1/endpoints')
export class AllEndpointsController {
  constructor(private readonly endpoints: AllEndpoints) {}

  @Get()
  @Operation('Endpoints_listAll', "List every workspace's endpoints, by health or host")
  @ApiPage(EndpointWithHealth)
  list(@Query() query: AllEndpointsQuery): Promise<Page<EndpointWithHealth>> {
    return this.endpoints.list(query);
  }
}
