import type { Type } from '@nestjs/common';
import { FAYLEE } from './faylee/faylee';
import { FayleeEndpointsController } from './faylee/webhook-endpoints.controller';
import { FELLOW } from './fellow/fellow';
import { FellowWebhooksController } from './fellow/webhooks.controller';
import type { Provider } from './provider';
import { ReplayCoreDeliveriesController } from './replaycore/deliveries.controller';
import { REPLAYCORE } from './replaycore/replaycore';
import { ReplayCoreSubscriptionsController } from './replaycore/subscriptions.controller';
import { SyncWordsDeliveriesController } from './syncwords/deliveries.controller';
import { SYNCWORDS } from './syncwords/syncwords';
import { SyncWordsWebhooksController } from './syncwords/webhooks.controller';

export const PROVIDERS: readonly Provider[] = [FAYLEE, FELLOW, REPLAYCORE, SYNCWORDS];

export const CONTROLLERS: Type[] = [
  FayleeEndpointsController,
  FellowWebhooksController,
  ReplayCoreSubscriptionsController,
  ReplayCoreDeliveriesController,
  SyncWordsWebhooksController,
  SyncWordsDeliveriesController,
];
