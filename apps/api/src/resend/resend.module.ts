import { Module } from '@nestjs/common';
import { HistoryModule } from '../history';
import { RecoveriesService } from './recoveries.service';
import { ResendController } from './resend.controller';
import { ResendService } from './resend.service';
import { TestSender } from './test-sender';

/** The routes that send: redelivery, retry, recovery and the test event. */
@Module({
  imports: [HistoryModule],
  controllers: [ResendController],
  providers: [ResendService, TestSender, RecoveriesService],
  exports: [ResendService, TestSender],
})
export class ResendModule {}
