import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, type Caller, CurrentActor, CurrentCaller } from '../access';
import { Answers, ApiPage, Operation, type Page } from '../http';
import { JobView } from './job-views';
import { JobQuery, JobsService, WorkspaceJobQuery } from './jobs.service';
import { JobDetail, ReceiptQuery, Receipts, ReceiptView } from './receipts';

@ApiTags('Jobs')
@Access('operator', { needs: 'read' })
@Controller('v1/jobs')
export class AllJobsController {
  constructor(
    private readonly jobs: JobsService,
    private readonly receipts: Receipts,
  ) {}

  @Get()
  @Operation('AllJobs_list', "List the operator's and every workspace's jobs, newest first")
  @ApiPage(JobView)
  list(@Query() query: JobQuery): Promise<Page<JobView>> {
    return this.jobs.list(query);
  }

  @Get(':id')
  @Operation('AllJobs_read', 'Read the progress of any job')
  @Answers(200, JobDetail)
  async read(@Param('id') id: string): Promise<JobDetail> {
    return this.receipts.detailOf(await this.jobs.find(id));
  }

  @Get(':id/received')
  @Operation('AllJobs_listReceived', "List who had already got which of a withdrawal's events")
  @ApiPage(ReceiptView)
  async received(
    @Param('id') id: string,
    @Query() query: ReceiptQuery,
  ): Promise<Page<ReceiptView>> {
    return this.receipts.list(await this.jobs.find(id), query);
  }

  @Post(':id/cancel')
  @Access('operator', { needs: 'resend' })
  @Operation('AllJobs_cancel', 'Stop any job. What it has done stays done')
  @Answers(200, JobView)
  cancel(@CurrentActor() actor: Actor, @Param('id') id: string): Promise<JobView> {
    return this.jobs.cancel(id, actor);
  }
}

@ApiTags('Jobs')
@Access('member', { needs: 'read' })
@Controller('v1/workspaces/:ws/jobs')
export class JobsController {
  constructor(private readonly jobs: JobsService) {}

  @Get()
  @Operation(
    'Jobs_list',
    "List the workspace's jobs, newest first (members: of their own endpoints)",
  )
  @ApiPage(JobView)
  list(@CurrentCaller() caller: Caller, @Query() query: WorkspaceJobQuery): Promise<Page<JobView>> {
    return this.jobs.list(query, caller);
  }

  @Get(':id')
  @Operation('Jobs_read', 'Read the progress of a job')
  @Answers(200, JobView)
  read(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<JobView> {
    return this.jobs.read(id, caller);
  }

  @Post(':id/cancel')
  @Access('member', { needs: 'resend' })
  @Operation('Jobs_cancel', 'Stop a job. What it has done stays done')
  @Answers(200, JobView)
  cancel(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<JobView> {
    return this.jobs.cancel(id, caller, caller);
  }
}
