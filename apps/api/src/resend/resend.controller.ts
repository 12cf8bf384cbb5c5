import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../access';
import { Answers, ApiPage, Operation, type Page, PageQuery } from '../http';
import { DeliveryView } from '../history';
import { AnswersWithJob, type DryRunView } from '../jobs';
import { RecoveriesService } from './recoveries.service';
import { MissedQuery, MissedView, RecoveryRequest, RecoveryView } from './recovery-fields';
import { ResendService, RetriedDelivery, RetryRequest } from './resend.service';
import { TestResult, TestSender } from './test-sender';

@ApiTags('Deliveries')
@Access('member', { needs: 'resend' })
@Controller('v1/workspaces/:ws')
export class ResendController {
  constructor(
    private readonly resend: ResendService,
    private readonly tests: TestSender,
    private readonly recoveries: RecoveriesService,
  ) {}

  @Post('deliveries/:id/redeliver')
  @Operation('Resend_redeliver', 'Send the same bytes again, as a new delivery')
  @Answers(202, DeliveryView)
  redeliver(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<DeliveryView> {
    return this.resend.redeliver(caller, id);
  }

  @Post('deliveries/:id/retry')
  @Operation('Resend_retry', 'Make one more attempt now, then a fresh run of retries')
  @Answers(202, RetriedDelivery)
  @ApiBody({ type: RetryRequest, required: false })
  retry(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() request: RetryRequest,
  ): Promise<RetriedDelivery> {
    return this.resend.retry(caller, id, { ifMissing: request.if_missing });
  }

  @Post('endpoints/:id/test')
  @Operation('Resend_test', 'Send a test event now, and answer with the attempt')
  @Answers(200, TestResult)
  test(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<TestResult> {
    return this.tests.send(caller, id);
  }

  @Post('endpoints/:id/recover')
  @Operation('Resend_recover', 'Redeliver the selected events that never got through')
  @AnswersWithJob(RecoveryView)
  recover(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() request: RecoveryRequest,
  ): Promise<RecoveryView | DryRunView> {
    return this.recoveries.start(caller, id, request);
  }

  @Get('endpoints/:id/missed')
  @Access('member', { needs: 'read' })
  @Operation('Resend_countMissed', 'Count the events that a recovery would send')
  @Answers(200, MissedView)
  countMissed(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() query: MissedQuery,
  ): Promise<MissedView> {
    return this.recoveries.missed(caller, id, query);
  }

  @Get('endpoints/:id/recoveries')
  @Access('member', { needs: 'read' })
  @Operation('Resend_listRecoveries', "List an endpoint's recoveries, newest first")
  @ApiPage(RecoveryView)
  listRecoveries(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() paging: PageQuery,
  ): Promise<Page<RecoveryView>> {
    return this.recoveries.list(caller, id, paging);
  }

  @Get('endpoints/:id/recoveries/:recovery')
  @Access('member', { needs: 'read' })
  @Operation('Resend_readRecovery', 'Read the progress of a recovery')
  @Answers(200, RecoveryView)
  readRecovery(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('recovery') recovery: string,
  ): Promise<RecoveryView> {
    return this.recoveries.read(caller, id, recovery);
  }
}
