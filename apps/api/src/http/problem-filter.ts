import { STATUS_CODES } from 'node:http';
import { isFromBroker, whyFull } from '@hookjet/broker';
import { LogBehind, LogBusy } from '@hookjet/delivery-log';
import { kindOf } from '@hookjet/errors';
import { SecretUnreadable } from '@hookjet/secrets';
import { Log } from '@hookjet/telemetry';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Problem } from './problem';

const pathOf = (request: FastifyRequest): string => request.url.replace(/\?.*/s, '');

function problemOf(error: unknown, request: FastifyRequest): Problem {
  if (error instanceof Problem) return error;
  const full = whyFull(error);
  if (full) return Problem.unavailable('BROKER_FULL', full);
  if (error instanceof LogBehind) return Problem.unavailable('LOG_BEHIND', error.message);
  if (error instanceof LogBusy) return Problem.unavailable('LOG_BUSY', error.message);
  if (kindOf(error) === 'outage') {
    return isFromBroker(error)
      ? Problem.unavailable('BROKER_UNAVAILABLE', 'The broker cannot be reached')
      : Problem.unavailable('DATABASE_UNAVAILABLE', 'The database cannot be reached');
  }
  if (error instanceof SecretUnreadable) {
    return Problem.unavailable(
      'SECRET_UNREADABLE',
      `A stored secret cannot be read: ${error.message}`,
    );
  }
  if (error instanceof HttpException && error.getStatus() < 500) {
    const status = error.getStatus();
    const code = (STATUS_CODES[status] ?? 'Bad Request').toUpperCase().replace(/\W+/g, '_');
    const detail =
      status === 404 ? `No route is ${request.method} ${pathOf(request)}` : error.message;
    return new Problem(status, code, detail);
  }
  return new Problem(500, 'INTERNAL_ERROR', 'Something went wrong on our side');
}

export function sendProblem(reply: FastifyReply, problem: Problem): void {
  const { status, code, detail, errors, facts, headers } = problem;
  void reply
    .code(status)
    .headers(headers)
    .type('application/problem+json')
    .send({
      type: 'about:blank',
      title: STATUS_CODES[status],
      status,
      code,
      detail,
      errors,
      ...facts,
    });
}

/** Logs each failure once and answers it. Routes with errors of another shape override `send`. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const request = host.switchToHttp().getRequest<FastifyRequest>();
    const problem = problemOf(error, request);
    const { status, code, detail } = problem;
    const fields = { method: request.method, path: pathOf(request), status, code, detail };
    if (status === 500) this.log.error({ ...fields, err: error }, 'A request failed');
    else this.log[status > 500 ? 'warn' : 'info'](fields, 'A request was refused');
    this.send(host.switchToHttp().getResponse<FastifyReply>(), problem, request);
  }

  protected send(reply: FastifyReply, problem: Problem, request: FastifyRequest): void;
  protected send(reply: FastifyReply, problem: Problem): void {
    sendProblem(reply, problem);
  }
}
