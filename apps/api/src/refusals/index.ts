export { refusalId, RefusalView, refusalView } from './refusal-fields';
export { RefusalMetrics } from './refusal-metrics';
export { RefusalsModule } from './refusals.module';
