export { rebuildLog } from '../projection/rebuild';
export { ResendService } from '../resend/resend.service';
export { TestResult, TestSender } from '../resend/test-sender';
export { DeliveriesService, type DeliveryFilter } from './deliveries.service';
export { DeliveryDetail, DeliveryView } from './delivery-views';
export { HistoryModule } from './history.module';
export { LogEraser } from './log-eraser';
export { type LatestDelivery, LogQueries } from './log-queries';
export { LogModule } from './log.module';
