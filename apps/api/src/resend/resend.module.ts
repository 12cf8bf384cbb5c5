import { Module } from '@nestjs/common';
import { HistoryModule } from '../history';
import { JobsModule } from '../jobs';
import { RecoveriesController } from './recoveries.controller';
import { RecoveriesService } from './recoveries.service';
import { RecoveryStarter } from './recovery-starter';
import { ReplaysController } from './replays.controller';
import { ReplaysService } from './replays.service';
import { ResendController } from './resend.controller';
import { ResendService } from './resend.service';
import { RetryWaitingController } from './retry-waiting.controller';
import { RetryWaitingService } from './retry-waiting.service';
import { TestSender } from './test-sender';

/** The routes that send: redelivery, retry, recovery, replay and the test event. */
@Module({
  imports: [HistoryModule, JobsModule],
  controllers: [ResendController, RecoveriesController, ReplaysController, RetryWaitingController],
  providers: [
    ResendService,
    TestSender,
    RecoveriesService,
    RecoveryStarter,
    ReplaysService,
    RetryWaitingService,
  ],
  exports: [ResendService, TestSender],
})
export class ResendModule {}
