import type { Role } from '@hookjet/storage';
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
import { type AccessRule, type GuardedRequest, rightFor, ruleOf } from './access-rule';
import { Authenticator } from './authenticator';
import { type Actor, actorOf, requireAdmin, requireMayWrite, requireOperator } from './caller';
import { Operators } from './operators';
import { may, requireRight } from './roles';
import { Throttle } from './throttle';

/**
 * Puts each route's rule before it, whether Nest, a plugin or our own code registers the route. One
 * with no rule stops start-up.
 */
@Injectable()
export class AccessControl implements OnModuleInit {
  private readonly publicPaths: string[] = [];
  private readonly operatorsRules = new Map<string, AccessRule>();

  constructor(
    private readonly operators: Operators,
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
      // A member's route with no `:ws` needs a key that names the workspace.
      if (rule.callers !== 'member' || route.includes(':ws')) this.operatorsRules.set(route, rule);
      const hook = rule.callers === 'producer' ? admitProducer : admit(rule);
      options.onRequest = [hook, options.onRequest ?? []].flat();
      if (rule.callers !== 'producer') options.onSend = [leave, options.onSend ?? []].flat();
    });
  }

  /** The routes under /v1 that a role may call, spelt as in the OpenAPI document. */
  routesFor(role: Role): string[] {
    return [...this.operatorsRules]
      .filter(([route, rule]) => /^(?!HEAD)\w+ \/v1\//.test(route) && may({ role }, rightFor(rule)))
      .map(([route]) => route.replace(/:(\w+)/g, '{$1}'));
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
    request.operator = await this.operators.of(request, rule.signsIn);
    await this.throttle.enter(request, rule);
    const isInWorkspace =
      rule.callers !== 'operator' || (request.params.ws !== undefined && !rule.createsWorkspace);
    request.actor = await (isInWorkspace
      ? this.admitToWorkspace(request, rule)
      : this.admitOperator(request));
    requireRight(request.actor, rightFor(rule));
  }

  private async admitOperator({ operator, headers, params }: GuardedRequest): Promise<Actor> {
    // A key that is no good must get 401, and another workspace's 404, before either gets 403.
    const actor = operator
      ? actorOf(operator)
      : await this.authenticator.caller(headers, operator, params.ws);
    requireOperator({ operator: actor.operator && headers['x-on-behalf-of'] === undefined });
    return actor;
  }

  private async admitToWorkspace(request: GuardedRequest, rule: AccessRule): Promise<Actor> {
    const { headers, operator, params, method } = request;
    const caller = (request.caller = await this.authenticator.caller(headers, operator, params.ws));
    // A route that changes or sends anything, or shows a secret, must have another method.
    if (!READING_METHODS.includes(method)) requireMayWrite(caller);
    if (rule.callers === 'admin') requireAdmin(caller);
    if (rule.callers === 'operator') requireOperator(caller);
    rule.check?.(caller);
    return caller;
  }
}
