import { Module } from '@nestjs/common';
import { HistoryModule } from '../history';
import { BansController } from './bans.controller';
import { BansService } from './bans.service';
import { JobStarter } from './job-starter';
import { AllJobsController, JobsController } from './jobs.controller';
import { JobsService } from './jobs.service';
import { Receipts } from './receipts';
import { Selections } from './selections';

/** Starts, shows and cancels what the worker does to a selection of events. */
@Module({
  imports: [HistoryModule],
  controllers: [BansController, AllJobsController, JobsController],
  providers: [BansService, JobStarter, JobsService, Receipts, Selections],
  exports: [JobStarter, Selections],
})
export class JobsModule {}
