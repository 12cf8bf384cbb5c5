import { Metrics } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, onRequestHookHandler, onResponseHookHandler } from 'fastify';
import { Counter } from 'prom-client';

/** Ingest counts its own requests, and should not pay for a second hook. */
const INGEST_ROUTE = /^\/v1\/events/;
const MANAGEMENT_ROUTE = /^\/(v1|compat)\//;

@Injectable()
export class ManagementHooks {
  private readonly requests: Counter<'route' | 'status'>;

  constructor(metrics: Metrics) {
    this.requests = new Counter({
      name: 'hookjet_http_requests_total',
      help: 'Requests to the management routes.',
      labelNames: ['route', 'status'],
      registers: [metrics.registry],
    });
  }

  attach(fastify: FastifyInstance): void {
    fastify.addHook('onRoute', (route) => {
      const isIngest = route.method === 'POST' && INGEST_ROUTE.test(route.url);
      if (!MANAGEMENT_ROUTE.test(route.url) || isIngest) return;
      const count: onResponseHookHandler = (request, reply, done) => {
        this.requests.inc({ route: `${request.method} ${route.url}`, status: reply.statusCode });
        done();
      };
      route.onResponse = [route.onResponse ?? [], count].flat();
      // Some answers carry secrets, and none stays true for long. It goes first, to mark refusals too.
      route.onRequest = [forbidCaching, route.onRequest ?? []].flat();
    });
  }
}

const forbidCaching: onRequestHookHandler = (_request, reply, done) => {
  void reply.header('cache-control', 'no-store');
  done();
};
