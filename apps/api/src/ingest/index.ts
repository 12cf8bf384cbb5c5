export { IngestModule } from './ingest.module';
export { describeIngest } from './rest/describe-ingest';
export { configureIngest } from './transports';
