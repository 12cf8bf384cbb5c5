import type { Endpoint } from '@hookjet/storage';
import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller, requireMayWrite } from '../../access';
import {
  Answers,
  ApiPage,
  CurrentVersion,
  Operation,
  type Page,
  TakesIfMatch,
  Version,
} from '../../http';
import { EndpointCreator } from './endpoint-creator';
import { EndpointFinder } from './endpoint-finder';
import { CreateEndpoint, EndpointQuery, UpdateEndpoint } from './endpoint-input';
import { EndpointPresenter } from './endpoint-presenter';
import { EndpointSecretsService } from './endpoint-secrets.service';
import {
  CreatedEndpoint,
  EndpointView,
  type Precondition,
  Rotation,
  VerificationKey,
  versionOf,
} from './endpoint-view';
import { EndpointsService } from './endpoints.service';
import { requireOperatorFor } from './permissions';
import { RotationRequest } from './rotation';
import { SecretList } from './secret-list';

const unchangedSince =
  (version: Version): Precondition =>
  (endpoint) =>
    version.require(versionOf(endpoint));

@ApiTags('Endpoints')
@Access('member')
@Controller('v1/workspaces/:ws/endpoints')
export class EndpointsController {
  constructor(
    private readonly creator: EndpointCreator,
    private readonly finder: EndpointFinder,
    private readonly endpoints: EndpointsService,
    private readonly secrets: EndpointSecretsService,
    private readonly presenter: EndpointPresenter,
  ) {}

  @Post()
  @Operation('Endpoints_create', 'Create an endpoint')
  @Answers(201, CreatedEndpoint)
  async create(
    @CurrentCaller() caller: Caller,
    @Body() input: CreateEndpoint,
    @CurrentVersion() version: Version,
  ): Promise<CreatedEndpoint> {
    requireOperatorFor(caller, input, ['status']);
    const { endpoint, key } = await this.creator.create(caller, input);
    return { ...(await this.present(caller, endpoint, version)), ...key };
  }

  @Get()
  @Access('member', { needs: 'read' })
  @Operation('Endpoints_list', 'List endpoints, oldest first')
  @ApiPage(EndpointView)
  async list(
    @CurrentCaller() caller: Caller,
    @Query() query: EndpointQuery,
  ): Promise<Page<EndpointView>> {
    const page = await this.finder.list(caller, query);
    return { ...page, data: await this.presenter.many(caller.workspace, page.data) };
  }

  @Get(':id')
  @Access('member', { needs: 'read' })
  @Operation('Endpoints_show', 'Show an endpoint')
  @Answers(200, EndpointView)
  async show(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @CurrentVersion() version: Version,
  ): Promise<EndpointView> {
    const endpoint = await this.finder.visible(caller, id);
    version.require(versionOf(endpoint));
    return this.present(caller, endpoint, version);
  }

  @Patch(':id')
  @TakesIfMatch()
  @Operation('Endpoints_update', 'Change an endpoint, or turn it off or on')
  @Answers(200, EndpointView)
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() input: UpdateEndpoint,
    @CurrentVersion() version: Version,
  ): Promise<EndpointView> {
    const precondition = unchangedSince(version);
    const endpoint = await this.endpoints.update(caller, id, input, { precondition });
    return this.present(caller, endpoint, version);
  }

  @Delete(':id')
  @TakesIfMatch()
  @Operation('Endpoints_remove', 'Delete an endpoint and its log')
  @Answers(204)
  remove(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @CurrentVersion() version: Version,
  ): Promise<void> {
    return this.endpoints.remove(caller, id, unchangedSince(version));
  }

  @Post(':id/secret')
  @Operation('Endpoints_reveal', 'Show the secret, where the profile allows it')
  @Answers(200, VerificationKey)
  reveal(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<VerificationKey> {
    return this.secrets.reveal(caller, id);
  }

  @Post(':id/rotate-secret')
  @TakesIfMatch()
  @Operation('Endpoints_rotate', 'Replace the secret; the old one signs beside it for a while')
  @Answers(200, Rotation)
  @ApiBody({ type: RotationRequest, required: false })
  async rotate(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() request: RotationRequest,
    @CurrentVersion() version: Version,
  ): Promise<Rotation> {
    const rotation = await this.secrets.rotate(caller, id, request, unchangedSince(version));
    version.announce(versionOf(rotation.endpoint));
    const { secret, public_key, previous_secret_expires_at } = rotation;
    return { secret, public_key, previous_secret_expires_at };
  }

  @Get(':id/secrets')
  @Access('member', { check: requireMayWrite })
  @Operation('Endpoints_listSecrets', 'List the secrets that sign, without showing them')
  @Answers(200, SecretList)
  async listSecrets(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<SecretList> {
    return { data: await this.secrets.list(caller, id) };
  }

  @Delete(':id/secrets/:secret')
  @TakesIfMatch()
  @Operation('Endpoints_revokeSecret', 'Stop one old secret from signing')
  @Answers(204)
  async revokeSecret(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('secret') secret: string,
    @CurrentVersion() version: Version,
  ): Promise<void> {
    const endpoint = await this.secrets.revoke(caller, id, secret, unchangedSince(version));
    version.announce(versionOf(endpoint));
  }

  private present(caller: Caller, endpoint: Endpoint, version: Version): Promise<EndpointView> {
    version.announce(versionOf(endpoint));
    return this.presenter.one(caller.workspace, endpoint);
  }
}
