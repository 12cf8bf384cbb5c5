import {
  applyDecorators,
  type CanActivate,
  createParamDecorator,
  type ExecutionContext,
  Injectable,
  UseGuards,
} from '@nestjs/common';
import { ApiHeader, ApiParam } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { READING_METHODS } from '../http';
import { Authenticator } from './authenticator';
import { type Caller, requireAdmin, requireMayWrite, requireOperator } from './caller';

export type GuardedRequest = FastifyRequest<{ Params: { ws?: string } }> & { caller?: Caller };

const requestOf = (context: ExecutionContext): GuardedRequest =>
  context.switchToHttp().getRequest<GuardedRequest>();

function callerOf(context: ExecutionContext): Caller {
  const { caller } = requestOf(context);
  if (!caller) throw new Error('this route has no guard that finds its caller');
  return caller;
}

/** On a route with no `:ws`, the key names the workspace. */
@Injectable()
export class CallerGuard implements CanActivate {
  constructor(private readonly authenticator: Authenticator) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = requestOf(context);
    request.caller = await this.authenticator.caller(request.headers, request.params.ws);
    // A route that changes or sends anything, or shows a secret, must have another method.
    if (!READING_METHODS.includes(request.method)) requireMayWrite(request.caller);
    return true;
  }
}

@Injectable()
class OperatorGuard implements CanActivate {
  constructor(private readonly authenticator: Authenticator) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const { headers, params } = requestOf(context);
    // Another workspace's key must get 404 before it gets 403.
    if (params.ws !== undefined && !this.authenticator.isOperatorKey(headers)) {
      await this.authenticator.caller(headers, params.ws);
    }
    await this.authenticator.operator(headers);
    return true;
  }
}

/** A guard for after `CallerGuard`. `check` throws to refuse. */
export const demanding = (check: (caller: Caller) => void): CanActivate => ({
  canActivate(context): boolean {
    check(callerOf(context));
    return true;
  },
});

type RouteDecorator = ClassDecorator & MethodDecorator;

const WorkspaceParam = (): RouteDecorator =>
  ApiParam({ name: 'ws', type: String, description: 'The id of the workspace' });

/** For routes under `/v1/workspaces/:ws` that its keys, or the operator's, may call. */
export const WorkspaceRoutes = (): RouteDecorator =>
  applyDecorators(
    UseGuards(CallerGuard),
    WorkspaceParam(),
    ApiHeader({
      name: 'X-On-Behalf-Of',
      required: false,
      description: "A user's id or email: an admin acts as that user, without admin rights",
    }),
  );

/** For routes under `/v1/workspaces/:ws` that only the operator may call. They have a caller too. */
export const OperatorWorkspaceRoutes = (): RouteDecorator =>
  applyDecorators(UseGuards(CallerGuard, demanding(requireOperator)), WorkspaceParam());

/** For the operator's routes that need no existing workspace. They have no caller. */
export const OperatorRoutes = (): RouteDecorator => UseGuards(OperatorGuard);

/** On a method, in a controller that has `@WorkspaceRoutes()`. */
export const AdminsOnly = (): MethodDecorator => UseGuards(demanding(requireAdmin));

export const CurrentCaller = createParamDecorator((_data: unknown, context: ExecutionContext) =>
  callerOf(context),
);
