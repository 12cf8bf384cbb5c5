import { SHARED, type WorkspaceUid } from '@hookjet/records';
import { applyDecorators, Body, Controller, Post, Res } from '@nestjs/common';
import { ApiOkResponse, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Access, type Actor, type Caller, CurrentCaller, OPERATOR } from '../access';
import { Answers, Operation } from '../http';
import { JobStarter } from './job-starter';
import { DryRunView, JobView } from './job-views';
import { OperatorSelectionInput, SelectionInput } from './selection-input';

const AnswersWithJob = (): MethodDecorator =>
  applyDecorators(
    Answers(202, JobView),
    ApiOkResponse({ type: DryRunView, description: 'With `dry_run`' }),
  );

@ApiTags('Jobs')
@Controller('v1')
export class ErasuresController {
  constructor(private readonly starter: JobStarter) {}

  @Post('erasures')
  @Access('operator')
  @Operation('Erasures_startAnywhere', "Remove events' content for good, in any workspace")
  @AnswersWithJob()
  startAnywhere(
    @Body() input: OperatorSelectionInput,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<JobView | DryRunView> {
    return this.erase(OPERATOR, SHARED, input, reply);
  }

  @Post('workspaces/:ws/erasures')
  @Access('admin')
  @Operation('Erasures_start', "Remove events' content for good")
  @AnswersWithJob()
  start(
    @CurrentCaller() caller: Caller,
    @Body() input: SelectionInput,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<JobView | DryRunView> {
    return this.erase(caller, caller.workspace.uid, input, reply);
  }

  private erase(
    actor: Actor,
    owner: WorkspaceUid,
    input: SelectionInput,
    reply: FastifyReply,
  ): Promise<JobView | DryRunView> {
    if (!input.dry_run) return this.starter.start('erasure', actor, owner, input);
    void reply.status(200);
    return this.starter.dryRun(owner, input);
  }
}
