import { Body, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { type Caller, CurrentCaller } from '../../access';
import {
  CreateEndpoint,
  EndpointCreator,
  EndpointFinder,
  EndpointSecretsService,
  EndpointsService,
  UpdateEndpoint,
} from '../../management';
import { Problem } from '../../http';
import { ProviderRoutes } from '../provider-routes';
import { translateInput } from '../translate-input';
import { SYNCWORDS, WEBHOOK_FIELDS } from './syncwords';
import { type Answer, webhookOf } from './views';

const NAMES_ONLY = { patterns: false };

@ProviderRoutes(SYNCWORDS, 'webhooks')
export class SyncWordsWebhooksController {
  constructor(
    private readonly creator: EndpointCreator,
    private readonly finder: EndpointFinder,
    private readonly endpoints: EndpointsService,
    private readonly secrets: EndpointSecretsService,
  ) {}

  /** A webhook hears of the whole account, which is our workspace scope. */
  @Post()
  async create(@CurrentCaller() caller: Caller, @Body() body: unknown): Promise<Answer> {
    const input = await translateInput(CreateEndpoint, body, WEBHOOK_FIELDS);
    input.scope = 'workspace';
    const { endpoint, key } = await this.creator.create(caller, input, NAMES_ONLY);
    return { data: { ...webhookOf(endpoint), secret: key.secret } };
  }

  @Get()
  async list(@CurrentCaller() caller: Caller): Promise<Answer> {
    return { data: (await this.finder.all(caller)).map(webhookOf) };
  }

  @Get(':id')
  async show(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Answer> {
    return { data: webhookOf(await this.finder.visible(caller, id)) };
  }

  @Patch(':id')
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<Answer> {
    const input = await translateInput(UpdateEndpoint, body, WEBHOOK_FIELDS);
    if (input.url === undefined && input.event_types === undefined) {
      throw Problem.field('body', 'must have url, events or both');
    }
    return { data: webhookOf(await this.endpoints.update(caller, id, input, NAMES_ONLY)) };
  }

  @Delete(':id')
  @HttpCode(204)
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.endpoints.remove(caller, id);
  }

  @Post(':id/rotate-secret')
  @HttpCode(200)
  async rotate(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Answer> {
    const { endpoint, secret, previous_secret_expires_at } = await this.secrets.rotate(caller, id);
    return {
      data: { ...webhookOf(endpoint), secret, previousSecretExpiresAt: previous_secret_expires_at },
    };
  }
}
