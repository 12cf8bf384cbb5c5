export { RefusalMetrics } from './refusal-metrics';
export { RefusalsModule } from './refusals.module';
