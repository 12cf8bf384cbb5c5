import { Body, Delete, Get, HttpCode, Param, Patch, Post, Query } from '@nestjs/common';
import { type Caller, CurrentCaller } from '../../access';
import { EndpointCreator, EndpointFinder, EndpointsService } from '../../management';
import { Problem } from '../../http';
import { ProviderRoutes } from '../provider-routes';
import { FELLOW } from './fellow';
import { changeOf, creationOf } from './webhook-input';
import { endpointFilterOf } from './webhook-query';
import { type Webhook, webhookOf } from './webhook-view';

interface OneWebhook {
  webhook: Webhook;
}

interface WebhookPage {
  webhooks: { page_info: { cursor: string | null; page_size: number }; data: Webhook[] };
}

const EXACT_NAMES = { patterns: false };

/** A workspace without the feature cannot even read, unlike one whose webhooks are switched off. */
function requireFeature({ workspace }: Caller): void {
  if (workspace.webhooksDisabledReason === 'not_included')
    throw new Problem(403, 'WEBHOOKS_NOT_INCLUDED', 'Webhooks are not included for this workspace');
}

@ProviderRoutes(FELLOW, 'api/v1', requireFeature)
export class FellowWebhooksController {
  constructor(
    private readonly creator: EndpointCreator,
    private readonly finder: EndpointFinder,
    private readonly endpoints: EndpointsService,
  ) {}

  @Post('webhook')
  @HttpCode(200)
  async create(@CurrentCaller() caller: Caller, @Body() body: unknown): Promise<OneWebhook> {
    const { endpoint, key } = await this.creator.create(
      caller,
      await creationOf(body),
      EXACT_NAMES,
    );
    return { webhook: webhookOf(endpoint, key.secret) };
  }

  @Get('webhooks')
  async list(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<WebhookPage> {
    const filter = await endpointFilterOf(query);
    const { data, next_cursor: cursor } = await this.finder.list(caller, filter);
    return {
      webhooks: {
        page_info: { cursor, page_size: filter.limit },
        data: data.map((endpoint) => webhookOf(endpoint)),
      },
    };
  }

  @Get('webhook/:id')
  async show(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<OneWebhook> {
    return { webhook: webhookOf(await this.finder.visible(caller, id)) };
  }

  @Patch('webhook/:id')
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<OneWebhook> {
    const endpoint = await this.endpoints.update(caller, id, await changeOf(body), EXACT_NAMES);
    return { webhook: webhookOf(endpoint) };
  }

  @Delete('webhook/:id')
  async remove(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
  ): Promise<{ webhook_id: string; deleted: true }> {
    await this.endpoints.remove(caller, id);
    return { webhook_id: id, deleted: true };
  }
}
