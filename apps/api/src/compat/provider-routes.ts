import {
  applyDecorators,
  type CanActivate,
  Controller,
  type ExecutionContext,
  UseGuards,
} from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { CallerGuard, type GuardedRequest } from '../access';
import { Problem } from '../http';
import type { Provider } from './provider';

const servedBy = ({ name }: Provider): CanActivate => ({
  canActivate(context: ExecutionContext): boolean {
    const { caller } = context.switchToHttp().getRequest<GuardedRequest>();
    if (caller?.profile.lineage.includes(name)) return true;
    const detail = `The profile of this key's workspace neither is nor extends ${name}`;
    throw Problem.unauthorized(detail, 'PROFILE_MISMATCH');
  },
});

/**
 * Makes a controller for `/compat/{provider}/{path}`, where the key names the workspace.
 * These routes stay out of OpenAPI, since the provider's own documentation describes them.
 */
export const ProviderRoutes = (provider: Provider, path: string): ClassDecorator =>
  applyDecorators(
    Controller(`compat/${provider.name}/${path}`),
    UseGuards(CallerGuard, servedBy(provider)),
    ApiExcludeController(),
  );
