import { Database, Workspace } from '@hookjet/storage';
import { Body, Controller, Delete, Get, Param, Patch, Put, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../../access';
import { Answers, ApiPage, mapPage, type Page, pageById, PageQuery, Problem } from '../../http';
import {
  PutWorkspace,
  PutWorkspaceQuery,
  WorkspacePath,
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
@Access('operator')
@Controller('v1/workspaces')
export class WorkspacesController {
  constructor(
    private readonly database: Database,
    private readonly workspaces: WorkspacesService,
  ) {}

  @Get()
  @ApiOperation({ summary: 'List workspaces by id' })
  @ApiPage(WorkspaceView)
  async list(@Query() query: PageQuery): Promise<Page<WorkspaceView>> {
    return mapPage(await pageById(this.database.fork(), Workspace, {}, query), workspaceView);
  }

  @Put(':ws')
  @Access('operator', { createsWorkspace: true })
  @Answers(200, 'Create a workspace, or change the fields given', WorkspaceView)
  async put(
    @Param() { ws }: WorkspacePath,
    @Query() query: PutWorkspaceQuery,
    @Body() input: PutWorkspace,
  ): Promise<WorkspaceView> {
    return workspaceView(await this.workspaces.put(ws, forced(input, query)));
  }

  @Patch(':ws')
  @Answers(200, 'Change the fields given, and never create', WorkspaceView)
  async update(
    @CurrentCaller() { workspace }: Caller,
    @Query() query: PutWorkspaceQuery,
    @Body() input: PutWorkspace,
  ): Promise<WorkspaceView> {
    return workspaceView(await this.workspaces.update(workspace.uid, forced(input, query)));
  }

  @Get(':ws')
  @Answers(200, 'Show a workspace', WorkspaceView)
  show(@CurrentCaller() caller: Caller): WorkspaceView {
    return workspaceView(caller.workspace);
  }

  @Delete(':ws')
  @Answers(204, 'Delete a workspace with its users, keys, endpoints and log')
  remove(@CurrentCaller() caller: Caller): Promise<void> {
    return this.workspaces.remove(caller.workspace);
  }
}
