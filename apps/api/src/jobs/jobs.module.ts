import { Module } from '@nestjs/common';
import { HistoryModule } from '../history';
import { BansService } from './bans.service';
import { ErasuresController } from './erasures.controller';
import { JobStarter } from './job-starter';
import { AllJobsController, JobsController } from './jobs.controller';
import { JobsService } from './jobs.service';
import { Selections } from './selections';

/** Starts, shows and cancels what the worker does to a selection of events. */
@Module({
  imports: [HistoryModule],
  controllers: [ErasuresController, AllJobsController, JobsController],
  providers: [BansService, JobStarter, JobsService, Selections],
  exports: [JobStarter, Selections],
})
export class JobsModule {}
