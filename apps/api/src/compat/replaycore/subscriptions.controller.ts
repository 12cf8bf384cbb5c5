import type { Endpoint } from '@hookjet/storage';
import { Body, Delete, Get, HttpCode, Param, Post } from '@nestjs/common';
import { type Caller, CurrentCaller } from '../../access';
import {
  CreateEndpoint,
  EndpointCreator,
  EndpointFinder,
  EndpointsService,
  maskedUrl,
} from '../../management';
import { ProviderRoutes } from '../provider-routes';
import { translateInput } from '../translate-input';
import { REPLAYCORE, SUBSCRIPTION_FIELDS } from './replaycore';

const subscriptionOf = (endpoint: Endpoint): object => ({
  id: endpoint.id,
  url: maskedUrl(endpoint),
  events: endpoint.eventTypes,
});

@ProviderRoutes(REPLAYCORE, 'v1/webhooks')
export class ReplayCoreSubscriptionsController {
  constructor(
    private readonly creator: EndpointCreator,
    private readonly finder: EndpointFinder,
    private readonly endpoints: EndpointsService,
  ) {}

  /** A subscription hears of the whole account, which is our workspace scope. */
  @Post()
  async create(@CurrentCaller() caller: Caller, @Body() body: unknown): Promise<object> {
    const input = await translateInput(CreateEndpoint, body, SUBSCRIPTION_FIELDS);
    input.scope = 'workspace';
    const { endpoint, key } = await this.creator.create(caller, input, { patterns: false });
    return { ...subscriptionOf(endpoint), secret: key.secret };
  }

  @Get()
  async list(@CurrentCaller() caller: Caller): Promise<object> {
    return { data: (await this.finder.all(caller)).map(subscriptionOf) };
  }

  @Delete(':id')
  @HttpCode(204)
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.endpoints.remove(caller, id);
  }
}
