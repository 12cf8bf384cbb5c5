import { SHARED } from '@hookjet/records';
import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, type Caller, CurrentActor, CurrentCaller } from '../access';
import { Operation } from '../http';
import { AnswersWithJob } from './answers-with-job';
import { BansService } from './bans.service';
import type { DryRunView, JobView } from './job-views';
import { OperatorSelectionInput, SelectionInput } from './selection-input';

@ApiTags('Jobs')
@Controller('v1')
export class BansController {
  constructor(private readonly bans: BansService) {}

  @Post('withdrawals')
  @Access('operator')
  @Operation('Withdrawals_start', 'Take events back, in any workspace, so that they are never sent')
  @AnswersWithJob()
  withdraw(
    @CurrentActor() actor: Actor,
    @Body() input: OperatorSelectionInput,
  ): Promise<JobView | DryRunView> {
    return this.bans.request('withdrawal', actor, SHARED, input);
  }

  @Post('erasures')
  @Access('operator')
  @Operation('Erasures_startAnywhere', "Remove events' content for good, in any workspace")
  @AnswersWithJob()
  eraseAnywhere(
    @CurrentActor() actor: Actor,
    @Body() input: OperatorSelectionInput,
  ): Promise<JobView | DryRunView> {
    return this.bans.request('erasure', actor, SHARED, input);
  }

  @Post('workspaces/:ws/erasures')
  @Access('admin')
  @Operation('Erasures_start', "Remove events' content for good")
  @AnswersWithJob()
  erase(
    @CurrentCaller() caller: Caller,
    @Body() input: SelectionInput,
  ): Promise<JobView | DryRunView> {
    return this.bans.request('erasure', caller, caller.workspace.uid, input);
  }
}
