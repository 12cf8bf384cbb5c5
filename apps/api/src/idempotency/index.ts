export { IdempotencyInterceptor } from './idempotency-interceptor';
export { faultOfKey, KEY_REUSED } from './idempotency-key';
export { IdempotencyModule } from './idempotency.module';
