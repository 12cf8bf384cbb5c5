import { Database, Workspace } from '@hookjet/storage';
import { Body, Controller, Delete, Get, Param, Patch, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, type Caller, CurrentActor, CurrentCaller } from '../../access';
import {
  Answers,
  ApiPage,
  havingMetadata,
  mapPage,
  Operation,
  type Page,
  pageById,
  Problem,
} from '../../http';
import {
  PutWorkspace,
  PutWorkspaceQuery,
  WorkspacePath,
  WorkspaceQuery,
  WorkspaceView,
  workspaceView,
} from './workspace-fields';
import { WorkspacesService } from './workspaces.service';

function forced(input: PutWorkspace, query: PutWorkspaceQuery): PutWorkspace {
  if (query.force === undefined) return input;
  const force = query.force === 'true';
  if (input.force === !force)
    throw Problem.field('force', 'differs between the query and the body');
  return { ...input, force };
}

@ApiTags('Workspaces')
@Access('operator', { needs: 'provision' })
@Controller('v1/workspaces')
export class WorkspacesController {
  constructor(
    private readonly database: Database,
    private readonly workspaces: WorkspacesService,
  ) {}

  @Get()
  @Access('operator', { needs: 'read_accounts' })
  @Operation('Workspaces_list', 'List workspaces by id')
  @ApiPage(WorkspaceView)
  async list(@Query() query: WorkspaceQuery): Promise<Page<WorkspaceView>> {
    const where = havingMetadata(query.metadata);
    return mapPage(await pageById(this.database.fork(), Workspace, where, query), workspaceView);
  }

  @Put(':ws')
  @Access('operator', { needs: 'provision', createsWorkspace: true })
  @Operation('Workspaces_put', 'Create a workspace, or change the fields given')
  @Answers(200, WorkspaceView)
  async put(
    @CurrentActor() actor: Actor,
    @Param() { ws }: WorkspacePath,
    @Query() query: PutWorkspaceQuery,
    @Body() input: PutWorkspace,
  ): Promise<WorkspaceView> {
    return workspaceView(await this.workspaces.put(actor, ws, forced(input, query)));
  }

  @Patch(':ws')
  @Operation('Workspaces_update', 'Change the fields given, and never create')
  @Answers(200, WorkspaceView)
  async update(
    @CurrentCaller() caller: Caller,
    @Query() query: PutWorkspaceQuery,
    @Body() input: PutWorkspace,
  ): Promise<WorkspaceView> {
    return workspaceView(
      await this.workspaces.update(caller, caller.workspace.uid, forced(input, query)),
    );
  }

  @Get(':ws')
  @Access('operator', { needs: 'read_accounts' })
  @Operation('Workspaces_show', 'Show a workspace')
  @Answers(200, WorkspaceView)
  show(@CurrentCaller() caller: Caller): WorkspaceView {
    return workspaceView(caller.workspace);
  }

  @Delete(':ws')
  @Operation('Workspaces_remove', 'Delete a workspace with its users, keys, endpoints and log')
  @Answers(204)
  remove(@CurrentCaller() caller: Caller): Promise<void> {
    return this.workspaces.remove(caller, caller.workspace);
  }
}
