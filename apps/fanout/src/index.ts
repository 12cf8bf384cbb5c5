export { FanoutProcess } from './fanout-process';
export { FanoutModule } from './fanout.module';
export type { FanoutPorts, RoutingSettings } from './ports';
