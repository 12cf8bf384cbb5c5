export { FanoutProcess } from './fanout-process';
export { FanoutModule } from './fanout.module';
export type { FanoutLimits, FanoutPorts, RoutingSettings } from './ports';
