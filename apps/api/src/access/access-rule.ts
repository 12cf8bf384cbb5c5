import { createParamDecorator, type ExecutionContext, SetMetadata } from '@nestjs/common';
import { ApiExtension, ApiHeader, ApiSecurity } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { AddRouteConfig } from '../http';
import type { Actor, Caller } from './caller';
import type { Operator } from './operators';
import { type Right, rolesThatMay } from './roles';

/** Who may call a route. Every route has one, and `AccessControl` enforces it. */
export interface AccessRule {
  /**
   * - `anyone`: no key is needed.
   * - `producer`: a producer key.
   * - `member`: a key or portal link of the workspace. With no `:ws`, the key names the workspace.
   * - `admin`: a member with admin rights.
   * - `operator`: only an operator key, which also passes for the others.
   */
  readonly callers: 'anyone' | 'producer' | 'member' | 'admin' | 'operator';
  /** What an operator key's role must allow. With none given, only `admin` may call it. */
  readonly needs?: Right;
  /** The console's route that takes a key or a sign-in link, and no cookie. */
  readonly signsIn?: boolean;
  /** The operator's route whose `:ws` need not exist yet. It has no `@CurrentCaller()`. */
  readonly createsWorkspace?: boolean;
  /** A further condition on a caller in a workspace. It throws to refuse. */
  readonly check?: (caller: Caller) => void;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** `@Access` sets it. A route that is not in a controller states it here. */
    access?: AccessRule;
  }
}

const ACCESS = 'hookjet:access';

export const ruleOf = (handler: object): AccessRule | undefined =>
  Reflect.getMetadata(ACCESS, handler) as AccessRule | undefined;

export const rightFor = ({ needs }: AccessRule): Right => needs ?? 'administer';

const ON_BEHALF_OF = {
  name: 'X-On-Behalf-Of',
  required: false,
  description: "A user's id or email: an admin acts as that user, without admin rights",
};

function decoratorsFor(rule: AccessRule): MethodDecorator[] {
  const { callers } = rule;
  return [
    SetMetadata(ACCESS, rule),
    AddRouteConfig({ access: rule }),
    ApiExtension('x-callers', callers),
    ...(callers === 'member' || callers === 'admin' ? [ApiHeader(ON_BEHALF_OF)] : []),
    callers === 'anyone' ? ApiSecurity({}) : ApiExtension('x-roles', rolesThatMay(rightFor(rule))),
  ];
}

/**
 * Says who may call a method, or each method of a controller that has no rule of its own. Only a
 * method can be opened to anyone, so that no new route is public by inheritance.
 */
export function Access(callers: 'anyone'): MethodDecorator;
export function Access(
  callers: Exclude<AccessRule['callers'], 'anyone'>,
  conditions?: Omit<AccessRule, 'callers'>,
): ClassDecorator & MethodDecorator;
export function Access(callers: AccessRule['callers'], conditions = {}): MethodDecorator {
  const decorators = decoratorsFor({ callers, ...conditions });
  const declare: MethodDecorator = (prototype, name, method) => {
    for (const decorator of decorators) decorator(prototype, name, method);
  };
  return (target, name?: string | symbol, method?: PropertyDescriptor) => {
    if (name && method) return declare(target, name, method);
    const { prototype } = target as { prototype: object };
    for (const [key, each] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      const value: unknown = each.value;
      if (key !== 'constructor' && typeof value === 'function' && !ruleOf(value)) {
        declare(prototype, key, each);
      }
    }
  };
}

/** What `AccessControl` has found out about a request. */
interface Admission {
  /** On every route that needs a key, but for publishing. */
  actor?: Actor;
  /** On a route in a workspace. */
  caller?: Caller;
  operator?: Operator;
}

export type GuardedRequest = FastifyRequest<{ Params: { ws?: string } }> & Admission;

const admitted = (part: keyof Admission): (() => ParameterDecorator) =>
  createParamDecorator((_data: unknown, context: ExecutionContext) => {
    const found = context.switchToHttp().getRequest<GuardedRequest>()[part];
    if (!found) throw new Error(`this route's access rule finds no ${part}`);
    return found;
  });

export const CurrentActor = admitted('actor');
export const CurrentCaller = admitted('caller');
export const CurrentOperator = admitted('operator');
