import { Catch } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Problem, ProblemFilter } from '../http';
import { PROVIDERS } from './providers';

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
