import { Injectable } from '@nestjs/common';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { MARGIN_BYTES, readBatch, readEvent, Refusal, tooLarge } from '@hookjet/payload';
import { Settings } from '@hookjet/settings';
import { Problem, sendProblem } from '../../http';
import { type Call, IngestService } from '../ingest.service';
import {
  HTTP_STATUS,
  isRefused,
  isTransient,
  onTheWire,
  type Refused,
  RETRY_AFTER_SECONDS,
} from '../result';
import { Tally } from '../tally';

const CALL = 'ingestCall';
const NO_BODY = Buffer.alloc(0);

const bodyOf = (request: FastifyRequest): Buffer => (request.body as Buffer | undefined) ?? NO_BODY;

function refuse(reply: FastifyReply, refusal: Refused): FastifyReply {
  const { code, detail, errors } = refusal;
  if (isTransient(refusal)) reply.header('retry-after', RETRY_AFTER_SECONDS);
  if (code === 'UNAUTHORIZED') reply.header('www-authenticate', 'Bearer');
  sendProblem(reply, new Problem(HTTP_STATUS[code], code, detail, { errors }));
  return reply;
}

/** Plain Fastify routes: the body must stay bytes, and Nest's pipeline would cost more than the work. */
@Injectable()
export class EventRoutes {
  constructor(
    private readonly settings: Settings,
    private readonly ingest: IngestService,
    private readonly tally: Tally,
  ) {}

  /** `scope` must be a plugin's own, since its parsers are replaced. */
  register(scope: FastifyInstance): void {
    // Any content type is read as JSON, so `curl -d` works as it is.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) =>
      done(null, body),
    );
    scope.decorateRequest(CALL, null);
    // The key is checked before the body is read, so a stranger cannot make us buffer one.
    scope.addHook('onRequest', async (request, reply) => {
      const call = await this.ingest.authenticate('rest', (name) =>
        request.headers[name]?.toString(),
      );
      if (isRefused(call)) return refuse(reply, call);
      request.setDecorator(CALL, call);
    });

    scope.post('/v1/events', {
      bodyLimit: this.settings.maxEventBytes + MARGIN_BYTES,
      handler: (request, reply) => this.publish(request, reply),
      errorHandler: (error, _request, reply) =>
        this.fail(error, reply, tooLarge('event', this.ingest.limits.maxEventBytes)),
    });
    scope.post('/v1/events/batch', {
      bodyLimit: this.settings.maxBatchBytes + MARGIN_BYTES,
      handler: (request, reply) => this.publishBatch(request, reply),
      errorHandler: (error, _request, reply) =>
        this.fail(error, reply, tooLarge('batch', this.settings.maxBatchBytes)),
    });
  }

  private async publish(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const reading = readEvent(bodyOf(request), this.ingest.limits);
    const result = await this.ingest.publish(request.getDecorator<Call>(CALL), reading);
    return isRefused(result) ? refuse(reply, result) : reply.code(202).send(result);
  }

  private async publishBatch(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const readings = readBatch(bodyOf(request), this.ingest.limits);
    const results = await this.ingest.publishBatch(request.getDecorator<Call>(CALL), readings);
    if (isRefused(results)) return refuse(reply, results);
    if (results.some(isTransient)) reply.header('retry-after', RETRY_AFTER_SECONDS);
    return reply.code(202).send({ results: results.map(onTheWire) });
  }

  private fail(error: FastifyError, reply: FastifyReply, overLimit: Refused): void {
    let refusal = overLimit;
    if (error.statusCode === 413) {
      // Closing while the producer is still sending would show it a reset in place of this answer.
      reply.removeHeader('connection');
    } else if (error.statusCode !== undefined && error.statusCode < 500) {
      refusal = new Refusal('MALFORMED_JSON', `The request could not be read: ${error.message}`);
    } else {
      refusal = this.tally.explain(error);
    }
    refuse(reply, this.tally.refuse('rest', refusal));
  }
}
