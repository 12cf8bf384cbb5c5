import {
  applyDecorators,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
  type Type,
  UseInterceptors,
} from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { type Observable, tap } from 'rxjs';
import { Answers } from '../http';
import { DryRunView, JobView } from './job-views';

const dryRunIsOk: NestInterceptor<object> = {
  intercept(context: ExecutionContext, next: CallHandler<object>): Observable<object> {
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    return next.handle().pipe(tap((answer) => 'sample' in answer && void reply.status(200)));
  },
};

/** 202 with the job, or 200 with a dry run's count. */
export const AnswersWithJob = (job: Type = JobView, dryRun: Type = DryRunView): MethodDecorator =>
  applyDecorators(
    Answers(202, job),
    ApiOkResponse({ type: dryRun, description: 'With `dry_run`' }),
    UseInterceptors(dryRunIsOk),
  );
