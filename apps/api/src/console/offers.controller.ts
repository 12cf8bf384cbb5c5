import { Controller, Get, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../access';
import { Answers, Operation } from '../http';
import { EndpointOffer, Offers } from '../portal';

@ApiTags('Console page (internal)')
@Access('operator', { needs: 'read' })
@Controller('v1/console/workspaces/:ws')
export class OffersController {
  constructor(private readonly offers: Offers) {}

  /** It goes by the endpoint alone. The page knows from its session what the role may call. */
  @Get('endpoints/:id')
  @Operation('Console_endpoint', "The page's rules for one endpoint; may change in any release")
  @Answers(200, EndpointOffer)
  endpoint(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<EndpointOffer> {
    return this.offers.endpoint(caller, id);
  }
}
