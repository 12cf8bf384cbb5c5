export type { Call } from './call';
export type { Reading } from './checker';
export type { Forwarded, ForwardedMessage } from './forwarding/forwarded';
export { Forwarder } from './forwarding/forwarder';
export { groundsOf } from './grounds';
export { IngestModule } from './ingest.module';
export { IngestService } from './ingest.service';
export { RefusalRecorder } from './refusal-recorder';
export { describeIngest } from './rest/describe-ingest';
export { EventRoutes } from './rest/event-routes';
export {
  isRefused,
  type Refused,
  type Result,
  retryAfterOf,
  type Transport,
  TRANSPORTS,
} from './result';
export { Tally } from './tally';
export { configureIngest } from './transports';
