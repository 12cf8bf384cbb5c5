export { registerBusiest } from './busiest';
export { Faults } from './faults';
export { Log, type LogFields } from './log';
export { Metrics } from './metrics';
export { NestLog } from './nest-log';
export { OpsServer } from './ops-server';
export { Readiness } from './readiness';
export { TelemetryModule } from './telemetry.module';
export { Tracing } from './tracing';
