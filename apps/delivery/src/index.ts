export { DeliveryProcess } from './delivery-process';
export { DeliveryModule } from './delivery.module';
export type { DeliveryLimits, DeliveryPorts } from './ports';
