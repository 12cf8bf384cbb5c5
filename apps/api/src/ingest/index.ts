export { IngestModule } from './ingest.module';
export { describeIngest } from './rest/describe-ingest';
export { EventRoutes } from './rest/event-routes';
export { configureIngest } from './transports';
