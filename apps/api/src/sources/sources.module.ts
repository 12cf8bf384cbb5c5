import { Module } from '@nestjs/common';
import { IngestModule } from '../ingest';
import { SourceHealth } from './source-health';
import { ReaderServices } from './source-reader';
import { SourceReaders } from './source-readers';
import { SourceStore } from './source-store';
import { SourcesController } from './sources.controller';
import { SourcesService } from './sources.service';

@Module({
  imports: [IngestModule],
  controllers: [SourcesController],
  providers: [ReaderServices, SourceHealth, SourceReaders, SourcesService, SourceStore],
  exports: [SourceHealth, SourcesService, SourceStore],
})
export class SourcesModule {}
