import type { Endpoint } from '@hookjet/storage';
import { Body, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { type Caller, CurrentCaller } from '../../access';
import {
  EndpointCreator,
  EndpointFinder,
  EndpointPresenter,
  EndpointSecretsService,
  EndpointsService,
  mayUseEndpoints,
} from '../../management';
import { ProviderRoutes } from '../provider-routes';
import { readEndpointChange, readNewEndpoint } from './endpoint-fields';
import { type EndpointObject, endpointObject } from './endpoint-object';
import { FAYLEE } from './faylee';

const NO_PATTERNS = { patterns: false };
const PAGE_SIZE = 250;
const alphabet = new Intl.Collator('en');

@ProviderRoutes(FAYLEE, 'api/v1/webhook_endpoints')
export class FayleeEndpointsController {
  constructor(
    private readonly creator: EndpointCreator,
    private readonly finder: EndpointFinder,
    private readonly endpoints: EndpointsService,
    private readonly secrets: EndpointSecretsService,
    private readonly presenter: EndpointPresenter,
  ) {}

  @Get()
  async list(@CurrentCaller() caller: Caller): Promise<{ webhook_endpoints: EndpointObject[] }> {
    const objects: EndpointObject[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.finder.list(caller, { limit: PAGE_SIZE, cursor });
      const views = await this.presenter.many(caller.workspace, page.data);
      objects.push(...views.map((view) => endpointObject(view, caller.profile)));
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
    return { webhook_endpoints: objects.sort((a, b) => alphabet.compare(a.name, b.name)) };
  }

  @Post()
  async create(@CurrentCaller() caller: Caller, @Body() body: unknown): Promise<EndpointObject> {
    // A member gets 403 whatever they send.
    mayUseEndpoints(caller);
    const { endpoint } = await this.creator.create(
      caller,
      await readNewEndpoint(body),
      NO_PATTERNS,
    );
    return this.present(caller, endpoint);
  }

  @Get(':id')
  async show(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<EndpointObject> {
    return this.present(caller, await this.finder.visible(caller, id));
  }

  @Patch(':id')
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<EndpointObject> {
    const shown = await this.present(caller, await this.finder.changeable(caller, id));
    const { active, ...settings } = await readEndpointChange(body, shown);
    const status = active === undefined ? undefined : active ? 'active' : 'disabled';
    const endpoint = await this.endpoints.update(caller, id, { ...settings, status }, NO_PATTERNS);
    return this.present(caller, endpoint);
  }

  @Delete(':id')
  @HttpCode(204)
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.endpoints.remove(caller, id);
  }

  @Post(':id/secret')
  @HttpCode(200)
  async reveal(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
  ): Promise<{ signing_secret?: string }> {
    const { secret, public_key: publicKey } = await this.secrets.reveal(caller, id);
    return { signing_secret: secret ?? publicKey };
  }

  private async present(caller: Caller, endpoint: Endpoint): Promise<EndpointObject> {
    return endpointObject(await this.presenter.one(caller.workspace, endpoint), caller.profile);
  }
}
