import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../access';
import { Answers, ApiPage, type Page, PageQuery } from '../http';
import { DeliveryView } from '../history';
import { RecoveriesService, RecoveryRequest, RecoveryView } from './recoveries.service';
import { ResendService, RetriedDelivery } from './resend.service';
import { TestResult, TestSender } from './test-sender';

@ApiTags('Deliveries')
@Access('member')
@Controller('v1/workspaces/:ws')
export class ResendController {
  constructor(
    private readonly resend: ResendService,
    private readonly tests: TestSender,
    private readonly recoveries: RecoveriesService,
  ) {}

  @Post('deliveries/:id/redeliver')
  @Answers(202, 'Send the same bytes again, as a new delivery', DeliveryView)
  redeliver(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<DeliveryView> {
    return this.resend.redeliver(caller, id);
  }

  @Post('deliveries/:id/retry')
  @Answers(202, 'Make one more attempt now, then a fresh run of retries', RetriedDelivery)
  retry(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<RetriedDelivery> {
    return this.resend.retry(caller, id);
  }

  @Post('endpoints/:id/test')
  @Answers(200, 'Send a test event now, and answer with the attempt', TestResult)
  test(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<TestResult> {
    return this.tests.send(caller, id);
  }

  @Post('endpoints/:id/recover')
  @Answers(202, 'Redeliver every event that never got through', RecoveryView)
  recover(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() request: RecoveryRequest,
  ): Promise<RecoveryView> {
    return this.recoveries.start(caller, id, request);
  }

  @Get('endpoints/:id/recoveries')
  @ApiOperation({ summary: "List an endpoint's recoveries, newest first" })
  @ApiPage(RecoveryView)
  listRecoveries(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() paging: PageQuery,
  ): Promise<Page<RecoveryView>> {
    return this.recoveries.list(caller, id, paging);
  }

  @Get('endpoints/:id/recoveries/:recovery')
  @Answers(200, 'Read the progress of a recovery', RecoveryView)
  readRecovery(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('recovery') recovery: string,
  ): Promise<RecoveryView> {
    return this.recoveries.read(caller, id, recovery);
  }
}
