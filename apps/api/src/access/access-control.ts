import { Log } from '@hookjet/telemetry';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { PATTERN_METADATA } from '@nestjs/microservices/constants';
import type {
  FastifyInstance,
  onRequestAsyncHookHandler,
  onSendHookHandler,
  RouteOptions,
} from 'fastify';
import { READING_METHODS } from '../http';
import { type AccessRule, type GuardedRequest, ruleOf } from './access-rule';
import { Authenticator } from './authenticator';
import { requireAdmin, requireMayWrite, requireOperator } from './caller';
import { Throttle } from './throttle';

/**
 * Puts each route's rule before it, whether Nest, a plugin or our own code registers the route. One
 * with no rule stops start-up.
 */
@Injectable()
export class AccessControl implements OnModuleInit {
  private readonly publicPaths: string[] = [];

  constructor(
    private readonly authenticator: Authenticator,
    private readonly throttle: Throttle,
    private readonly discovery: DiscoveryService,
    private readonly log: Log,
  ) {}

  /** Call it before any route is added. Ingest checks producers, as it counts its own refusals. */
  attach(fastify: FastifyInstance, admitProducer: onRequestAsyncHookHandler): void {
    const admit =
      (rule: AccessRule): onRequestAsyncHookHandler =>
      (request) =>
        this.admit(request as GuardedRequest, rule);
    // Not when the connection closes: the work for a caller who has gone still goes on.
    const leave: onSendHookHandler = (request, _reply, payload, done) => {
      this.throttle.leave(request);
      done(null, payload);
    };
    fastify.addHook('onRoute', (options) => {
      const route = `${String(options.method)} ${options.url}`;
      const rule = this.ruleFor(options);
      if (!rule) throw new Error(`${route} must say who may call it: add @Access or config.access`);
      this.log.debug({ route, callers: rule.callers }, 'A route is served');
      if (rule.callers === 'anyone') return;
      const hook = rule.callers === 'producer' ? admitProducer : admit(rule);
      options.onRequest = [hook, options.onRequest ?? []].flat();
      if (rule.callers !== 'producer') options.onSend = [leave, options.onSend ?? []].flat();
    });
  }

  /** For the pages and files that a library serves at or under these paths, with no rule. */
  letAnyoneRead(...paths: string[]): void {
    this.publicPaths.push(...paths);
  }

  /** The gRPC and NATS servers admit only producers, so a handler can state no other rule. */
  onModuleInit(): void {
    for (const { metatype } of this.discovery.getControllers()) {
      const prototype = metatype?.prototype as Record<string, object>;
      for (const name of new MetadataScanner().getAllMethodNames(prototype)) {
        const handler = prototype[name] as object;
        const isMessageHandler = Reflect.hasMetadata(PATTERN_METADATA, handler);
        if (isMessageHandler && ruleOf(handler)?.callers !== 'producer') {
          throw new Error(`${metatype?.name}.${name} must have @Access('producer')`);
        }
      }
    }
  }

  private ruleFor({ method, url, config }: RouteOptions): AccessRule | undefined {
    const isPublic =
      [method].flat().every((each) => READING_METHODS.includes(each)) &&
      this.publicPaths.some((path) => url === path || url.startsWith(`${path}/`));
    return config?.access ?? (isPublic ? { callers: 'anyone' } : undefined);
  }

  private async admit(request: GuardedRequest, rule: AccessRule): Promise<void> {
    await this.throttle.enter(request, rule);
    const { headers, params, method } = request;
    if (rule.callers === 'operator' && (params.ws === undefined || rule.createsWorkspace)) {
      // Another workspace's key must get 404 before it gets 403.
      if (params.ws !== undefined && !this.authenticator.isOperatorKey(headers)) {
        await this.authenticator.caller(headers, params.ws);
      }
      return this.authenticator.operator(headers);
    }
    const caller = (request.caller = await this.authenticator.caller(headers, params.ws));
    // A route that changes or sends anything, or shows a secret, must have another method.
    if (!READING_METHODS.includes(method)) requireMayWrite(caller);
    if (rule.callers === 'admin') requireAdmin(caller);
    if (rule.callers === 'operator') requireOperator(caller);
    rule.check?.(caller);
  }
}
