import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../access';
import { Operation } from '../http';
import { AnswersWithJob, type DryRunView, type JobView, SelectionInput } from '../jobs';
import { RetryWaitingService } from './retry-waiting.service';

@ApiTags('Jobs')
@Access('member', { needs: 'resend' })
@Controller('v1/workspaces/:ws')
export class RetryWaitingController {
  constructor(private readonly service: RetryWaitingService) {}

  @Post('endpoints/:id/retry-waiting')
  @Operation('RetryWaiting_start', "Make an endpoint's waiting retries due now")
  @ApiBody({ type: SelectionInput, required: false })
  @AnswersWithJob()
  start(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() input: SelectionInput,
  ): Promise<JobView | DryRunView> {
    return this.service.request(caller, id, input);
  }
}
