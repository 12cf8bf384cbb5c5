import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../access';
import { Operation } from '../http';
import { AnswersWithJob, JobView } from '../jobs';
import { ReplayDryRunView, ReplayInput, ReplaysService } from './replays.service';

@ApiTags('Jobs')
@Access('member')
@Controller('v1/workspaces/:ws/endpoints/:id/replays')
export class ReplaysController {
  constructor(private readonly replays: ReplaysService) {}

  @Post()
  @Operation('Replays_start', 'Route stored events afresh to an endpoint')
  @AnswersWithJob(JobView, ReplayDryRunView)
  start(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() input: ReplayInput,
  ): Promise<JobView | ReplayDryRunView> {
    return this.replays.request(caller, id, input);
  }
}
