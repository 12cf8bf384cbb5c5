import type { Type } from '@nestjs/common';
import { FAYLEE } from './faylee/faylee';
import { FayleeEndpointsController } from './faylee/webhook-endpoints.controller';
import { FELLOW } from './fellow/fellow';
import { FellowWebhooksController } from './fellow/webhooks.controller';
import type { Provider } from './provider';

export const PROVIDERS: readonly Provider[] = [FAYLEE, FELLOW];

export const CONTROLLERS: Type[] = [FayleeEndpointsController, FellowWebhooksController];
