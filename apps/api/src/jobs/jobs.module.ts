import { Module } from '@nestjs/common';
import { ErasuresController } from './erasures.controller';
import { JobStarter } from './job-starter';
import { AllJobsController, JobsController } from './jobs.controller';
import { JobsService } from './jobs.service';

/** Starts, shows and cancels what the worker does to a selection of events. */
@Module({
  controllers: [ErasuresController, AllJobsController, JobsController],
  providers: [JobStarter, JobsService],
})
export class JobsModule {}
