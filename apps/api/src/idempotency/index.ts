export { IdempotencyInterceptor } from './idempotency-interceptor';
export { faultOfKey, KEY_REUSED } from './keyed-request';
export { IdempotencyModule } from './idempotency.module';
