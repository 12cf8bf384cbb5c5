export { DeliveryProcess } from './delivery-process';
export { DeliveryModule } from './delivery.module';
export type { DeliveryPorts } from './ports';
