import type { Type } from '@nestjs/common';
import { FAYLEE } from './faylee/faylee';
import { FayleeEndpointsController } from './faylee/webhook-endpoints.controller';
import type { Provider } from './provider';

export const PROVIDERS: readonly Provider[] = [FAYLEE];

export const CONTROLLERS: Type[] = [FayleeEndpointsController];
