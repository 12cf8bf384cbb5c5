export { DeliveriesService, type DeliveryFilter } from './deliveries.service';
export * from './delivery-views';
export { HistoryModule } from './history.module';
export { stampInCursor } from './list-query';
export { Visibility } from './visibility';
