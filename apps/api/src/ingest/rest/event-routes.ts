import { Injectable } from '@nestjs/common';
import type {
  FastifyInstance,
  FastifyReply,
  FastifyRequest,
  onRequestAsyncHookHandler,
} from 'fastify';
import { invalid, MARGIN_BYTES, Refusal, tooLarge } from '@hookjet/payload';
import { Settings } from '@hookjet/settings';
import { readerOf } from '../../access';
import { Problem, readBody, sendProblem, type Unread, untakenInput, Uploads } from '../../http';
import type { Call } from '../call';
import { IngestService } from '../ingest.service';
import {
  HTTP_STATUS,
  isRefused,
  MixedRefusal,
  NO_ROOM,
  onTheWire,
  type Refused,
  type Result,
  retryAfterOf,
} from '../result';
import { Tally } from '../tally';
import { type Format, formatOfBatch, formatOfEvent } from './event-formats';
import { OutboxRoute } from './outbox-route';

const CALL = 'ingestCall';

interface Upload {
  readonly format: Format;
  readonly body: Buffer;
}

function askToWait(reply: FastifyReply, results: readonly Result[]): void {
  const wait = results.reduce((longest, result) => Math.max(longest, retryAfterOf(result)), 0);
  if (wait) reply.header('retry-after', wait);
}

function refuse(reply: FastifyReply, refusal: Refused): FastifyReply {
  const { code, detail, errors } = refusal;
  askToWait(reply, [refusal]);
  if (code === 'UNAUTHORIZED') reply.header('www-authenticate', 'Bearer');
  const facts = refusal instanceof MixedRefusal ? { results: refusal.results.map(onTheWire) } : {};
  sendProblem(reply, new Problem(HTTP_STATUS[code], code, detail, { errors, facts }));
  return reply;
}

function refusalOf({ reason, detail }: Unread, kind: 'event' | 'batch', maxBytes: number): Refused {
  if (reason === 'too large') return tooLarge(kind, maxBytes);
  return reason === 'no room' ? NO_ROOM : new Refusal('MALFORMED_JSON', detail);
}

/** Plain Fastify routes: the body must stay bytes, and Nest's pipeline would cost more than the work. */
@Injectable()
export class EventRoutes {
  constructor(
    private readonly settings: Settings,
    private readonly ingest: IngestService,
    private readonly outbox: OutboxRoute,
    private readonly tally: Tally,
    private readonly uploads: Uploads,
  ) {}

  /** `scope` must be a plugin's own, since its error handler is for these routes alone. */
  register(scope: FastifyInstance): void {
    scope.setErrorHandler((error, _request, reply) => {
      refuse(reply, this.tally.refuse('rest', this.tally.explain(error)));
    });
    const routes = { '/v1/events': formatOfEvent, '/v1/events/batch': formatOfBatch };
    for (const [path, formatOf] of Object.entries(routes)) {
      scope.post(path, {
        config: { access: { callers: 'producer' } },
        onRequest: (request, reply) => this.readBody(request, reply, formatOf(request.raw.headers)),
        handler: (request, reply) => this.publish(request, reply),
      });
    }
    scope.post('/v1/events/outbox', {
      config: { access: { callers: 'producer' } },
      onRequest: (request, reply) => this.readBody(request, reply, { kind: 'batch' }),
      handler: async (request, reply) => {
        const call = request.getDecorator<Call>(CALL);
        const answer = await this.outbox.publish(call, (request.body as Upload).body);
        return isRefused(answer) ? refuse(reply, answer) : reply.code(202).send(answer);
      },
    });
  }

  /** The hook for producers' routes. It runs first, so a stranger cannot make us buffer a body. */
  admitProducers(fastify: FastifyInstance): onRequestAsyncHookHandler {
    fastify.decorateRequest(CALL, null);
    return async (request, reply) => {
      const call = await this.ingest.authenticate('rest', readerOf(request.headers));
      if (isRefused(call)) return refuse(reply, call);
      request.setDecorator(CALL, call);
    };
  }

  private async readBody(
    request: FastifyRequest,
    reply: FastifyReply,
    format: Pick<Format, 'kind'>,
  ): Promise<FastifyReply | undefined> {
    const call = request.getDecorator<Call>(CALL);
    const { kind } = format;
    const maxBytes =
      kind === 'event' ? this.ingest.limits.maxEventBytes : this.settings.maxBatchBytes;
    const untaken = untakenInput(request, { body: true });
    if (untaken.length > 0) return refuse(reply, this.ingest.refuse(call, invalid(untaken)));
    const body = await readBody(reply, maxBytes + MARGIN_BYTES, this.uploads);
    if (!Buffer.isBuffer(body))
      return refuse(reply, this.ingest.refuse(call, refusalOf(body, kind, maxBytes)));
    // Without these Fastify skips its parser, which costs a tenth of an event even when it is idle.
    const { headers } = request.raw;
    headers['content-type'] = headers['content-length'] = headers['transfer-encoding'] = undefined;
    request.body = { format, body };
  }

  private async publish(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { format, body } = request.body as Upload;
    const call = request.getDecorator<Call>(CALL);
    if (format.kind === 'event') {
      const result = await this.ingest.publish(call, format.read(body, this.ingest.limits));
      return isRefused(result) ? refuse(reply, result) : reply.code(202).send(result);
    }
    const results = await this.ingest.publishBatch(call, format.read(body, this.ingest.limits));
    if (isRefused(results)) return refuse(reply, results);
    askToWait(reply, results);
    return reply.code(202).send({ results: results.map(onTheWire) });
  }
}
