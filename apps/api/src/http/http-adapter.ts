import type { Settings } from '@hookjet/settings';
import { FastifyAdapter, RouteConfig } from '@nestjs/platform-fastify';
import { FASTIFY_ROUTE_CONFIG_METADATA } from '@nestjs/platform-fastify/constants';
import type { FastifyContextConfig, FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { Problem } from './problem';
import { sendProblem } from './problem-filter';

const BODY_LIMIT = 1024 * 1024;
/** Room for the longest id, percent-encoded. */
const MAX_PARAM_LENGTH = 2048;
/** Longer than a load balancer keeps an idle connection, so that it never reuses a closed one. */
const KEEP_ALIVE_MS = 75_000;
const REQUEST_TIMEOUT_MS = 120_000;

class JsonAdapter extends FastifyAdapter {
  /**
   * Routes read their own bodies, once they know the caller. Each is JSON, whatever it is labelled:
   * the console's cookie counts only from the page that signed in, so that is safe.
   */
  override registerParserMiddleware(): void {
    const fastify = this.getInstance();
    fastify.removeAllContentTypeParsers();
    fastify.addContentTypeParser('*', (_request, _body, done) => done(null));
  }
}

export function createHttpAdapter(settings: Pick<Settings, 'maxBatchBytes'>): FastifyAdapter {
  const adapter = new JsonAdapter({
    bodyLimit: BODY_LIMIT,
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: REQUEST_TIMEOUT_MS,
    routerOptions: { maxParamLength: MAX_PARAM_LENGTH, ignoreTrailingSlash: true },
    frameworkErrors: (error: FastifyError, _request: FastifyRequest, reply: FastifyReply) =>
      sendProblem(reply, new Problem(400, 'BAD_REQUEST', error.message)),
  });
  adapter.getInstance().addHook('onRoute', (route) => {
    if (route.config?.bulk) route.bodyLimit = settings.maxBatchBytes;
  });
  return adapter;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Raises the body's limits to those of a batch. Only for the operator's routes. */
    bulk?: boolean;
  }
}

/** Like Nest's `RouteConfig`, but it keeps what other decorators have set. */
export const AddRouteConfig =
  (config: FastifyContextConfig): MethodDecorator =>
  (prototype, name, method) => {
    const earlier = Reflect.getMetadata(FASTIFY_ROUTE_CONFIG_METADATA, method.value as object) as
      object | undefined;
    RouteConfig({ ...earlier, ...config })(prototype, name, method);
  };
