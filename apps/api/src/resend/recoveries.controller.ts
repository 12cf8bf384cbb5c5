import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor } from '../access';
import { Operation } from '../http';
import { AnswersWithJob, JobView, OperatorSelectionInput } from '../jobs';
import { RecoveryDryRunView } from './recovery-fields';
import { RecoveryStarter } from './recovery-starter';

@ApiTags('Jobs')
@Access('operator', { needs: 'resend' })
@Controller('v1/recoveries')
export class RecoveriesController {
  constructor(private readonly starter: RecoveryStarter) {}

  @Post()
  @Operation('Recoveries_start', 'Recover every endpoint that is on, in any workspace')
  @AnswersWithJob(JobView, RecoveryDryRunView)
  start(
    @CurrentActor() actor: Actor,
    @Body() input: OperatorSelectionInput,
  ): Promise<JobView | RecoveryDryRunView> {
    return this.starter.everywhere(actor, input);
  }
}
