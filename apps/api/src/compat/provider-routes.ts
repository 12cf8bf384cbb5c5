import { applyDecorators, Controller } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { Access, type Caller } from '../access';
import { Problem } from '../http';
import type { Provider } from './provider';

function requireServedBy({ name }: Provider, { profile }: Caller): void {
  if (profile.lineage.includes(name)) return;
  const detail = `The profile of this key's workspace neither is nor extends ${name}`;
  throw Problem.unauthorized(detail, 'PROFILE_MISMATCH');
}

/**
 * Makes a controller for `/compat/{provider}/{path}`, where the key names the workspace.
 * These routes stay out of OpenAPI, since the provider's own documentation describes them.
 */
export const ProviderRoutes = (
  provider: Provider,
  path: string,
  check?: (caller: Caller) => void,
): ClassDecorator =>
  applyDecorators(
    Controller(`compat/${provider.name}/${path}`),
    Access('member', {
      check(caller) {
        requireServedBy(provider, caller);
        check?.(caller);
      },
    }),
    ApiExcludeController(),
  );
