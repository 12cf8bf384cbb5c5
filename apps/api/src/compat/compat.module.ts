import { Catch, Module } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { HistoryModule } from '../history';
import { type Problem, ProblemFilter } from '../http';
import { ManagementModule } from '../management';
import { ResendModule } from '../resend';
import { CONTROLLERS, PROVIDERS } from './providers';

const PREFIX = /^\/compat\/([^/?]+)/;

/** Goes by the path, because an unknown route never reaches a controller. */
@Catch()
export class ProviderFilter extends ProblemFilter {
  protected override send(reply: FastifyReply, problem: Problem, request: FastifyRequest): void {
    const name = PREFIX.exec(request.url)?.[1];
    const provider = PROVIDERS.find((known) => known.name === name);
    if (!provider) return super.send(reply, problem, request);
    const { status, body } = provider.refusal(problem, request);
    void reply.code(status).headers(problem.headers).send(body);
  }
}

/** Providers' own management routes. They only translate to and from the services behind `/v1`. */
@Module({
  imports: [ManagementModule, HistoryModule, ResendModule],
  controllers: CONTROLLERS,
  providers: [ProviderFilter],
})
export class CompatModule {}
