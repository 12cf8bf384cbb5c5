import { Module } from '@nestjs/common';
import { IdempotencyInterceptor } from './idempotency-interceptor';
import { KeptAnswers } from './kept-answers';

@Module({ providers: [IdempotencyInterceptor, KeptAnswers] })
export class IdempotencyModule {}
