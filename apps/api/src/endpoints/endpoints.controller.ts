import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiBody, ApiOperation, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, WorkspaceRoutes } from '../access';
import { Answers, ApiPage, type Page } from '../http';
import { EndpointCreator } from './endpoint-creator';
import { EndpointFinder } from './endpoint-finder';
import { CreateEndpoint, EndpointQuery, UpdateEndpoint } from './endpoint-input';
import { EndpointPresenter } from './endpoint-presenter';
import { EndpointSecretsService } from './endpoint-secrets.service';
import { CreatedEndpoint, EndpointView, Rotation, VerificationKey } from './endpoint-view';
import { EndpointsService } from './endpoints.service';
import { requireOperatorFor } from './permissions';
import { RotationRequest } from './rotation';

@ApiTags('Endpoints')
@WorkspaceRoutes()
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
  @Answers(201, 'Create an endpoint', CreatedEndpoint)
  async create(
    @CurrentCaller() caller: Caller,
    @Body() input: CreateEndpoint,
  ): Promise<CreatedEndpoint> {
    requireOperatorFor(caller, input, ['status']);
    const { endpoint, key } = await this.creator.create(caller, input);
    return { ...(await this.presenter.one(caller.workspace, endpoint)), ...key };
  }

  @Get()
  @ApiOperation({ summary: 'List endpoints, oldest first' })
  @ApiPage(EndpointView)
  async list(
    @CurrentCaller() caller: Caller,
    @Query() query: EndpointQuery,
  ): Promise<Page<EndpointView>> {
    const page = await this.finder.list(caller, query);
    return { ...page, data: await this.presenter.many(caller.workspace, page.data) };
  }

  @Get(':id')
  @Answers(200, 'Show an endpoint', EndpointView)
  async show(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<EndpointView> {
    return this.presenter.one(caller.workspace, await this.finder.visible(caller, id));
  }

  @Patch(':id')
  @Answers(200, 'Change an endpoint, or turn it off or on', EndpointView)
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() input: UpdateEndpoint,
  ): Promise<EndpointView> {
    return this.presenter.one(caller.workspace, await this.endpoints.update(caller, id, input));
  }

  @Delete(':id')
  @Answers(204, 'Delete an endpoint and its log')
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.endpoints.remove(caller, id);
  }

  @Post(':id/secret')
  @Answers(200, 'Show the secret, where the profile allows it', VerificationKey)
  reveal(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<VerificationKey> {
    return this.secrets.reveal(caller, id);
  }

  @Post(':id/rotate-secret')
  @Answers(200, 'Replace the secret; the old one signs beside it for a while', Rotation)
  @ApiBody({ type: RotationRequest, required: false })
  async rotate(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() request: RotationRequest,
  ): Promise<Rotation> {
    const rotation = await this.secrets.rotate(caller, id, request);
    const { secret, public_key, previous_secret_expires_at } = rotation;
    return { secret, public_key, previous_secret_expires_at };
  }
}
