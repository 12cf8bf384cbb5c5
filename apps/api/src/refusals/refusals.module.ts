import { Module } from '@nestjs/common';
import { IngestModule } from '../ingest';
import { SourcesModule } from '../sources';
import { RefusalMetrics } from './refusal-metrics';
import { RefusalRetrier } from './refusal-retrier';
import { RefusalsController } from './refusals.controller';

@Module({
  imports: [IngestModule, SourcesModule],
  controllers: [RefusalsController],
  providers: [RefusalMetrics, RefusalRetrier],
  exports: [RefusalMetrics],
})
export class RefusalsModule {}
