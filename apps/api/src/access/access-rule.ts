import { createParamDecorator, type ExecutionContext, SetMetadata } from '@nestjs/common';
import { ApiExtension, ApiHeader, ApiSecurity } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { AddRouteConfig } from '../http';
import type { Caller } from './caller';

/** Who may call a route. Every route has one, and `AccessControl` enforces it. */
export interface AccessRule {
  /**
   * - `anyone`: no key is needed.
   * - `producer`: a producer key.
   * - `member`: a key or portal link of the workspace. With no `:ws`, the key names the workspace.
   * - `admin`: a member with admin rights.
   * - `operator`: only the operator key, which also passes for the others.
   */
  readonly callers: 'anyone' | 'producer' | 'member' | 'admin' | 'operator';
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
    ...(callers === 'anyone' ? [ApiSecurity({})] : []),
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

export type GuardedRequest = FastifyRequest<{ Params: { ws?: string } }> & { caller?: Caller };

export const CurrentCaller = createParamDecorator((_data: unknown, context: ExecutionContext) => {
  const { caller } = context.switchToHttp().getRequest<GuardedRequest>();
  if (!caller) throw new Error("this route's access rule finds no caller");
  return caller;
});
