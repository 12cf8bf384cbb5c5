export { SourceEvents } from './source-events';
export { PutSource, SourceLagView } from './source-fields';
export { SourceHealth } from './source-health';
export { SourceStore } from './source-store';
export { SourcesModule } from './sources.module';
export { SourcesService } from './sources.service';
