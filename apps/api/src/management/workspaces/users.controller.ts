import { Database, User } from '@hookjet/storage';
import { Body, Controller, Delete, Get, Param, Patch, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../../access';
import { Answers, ApiPage, mapPage, Operation, type Page, pageById, PageQuery } from '../../http';
import { UserPath, UserSettings, UserView, userView } from './user-fields';
import { UsersService } from './users.service';

@ApiTags('Users')
@Access('operator', { needs: 'provision' })
@Controller('v1/workspaces/:ws/users')
export class UsersController {
  constructor(
    private readonly database: Database,
    private readonly users: UsersService,
  ) {}

  @Get()
  @Access('operator', { needs: 'read_accounts' })
  @Operation('Users_list', 'List users by id')
  @ApiPage(UserView)
  async list(@CurrentCaller() caller: Caller, @Query() query: PageQuery): Promise<Page<UserView>> {
    const where = { workspaceUid: caller.workspace.uid };
    return mapPage(await pageById(this.database.fork(), User, where, query), userView);
  }

  @Put(':user')
  @Operation('Users_put', 'Create a user, or change the fields given')
  @Answers(200, UserView)
  async put(
    @CurrentCaller() caller: Caller,
    @Param() { user }: UserPath,
    @Body() input: UserSettings,
  ): Promise<UserView> {
    return userView(await this.users.put(caller, user, input));
  }

  @Patch(':user')
  @Operation('Users_update', 'Change the fields given, and never create')
  @Answers(200, UserView)
  async update(
    @CurrentCaller() caller: Caller,
    @Param('user') id: string,
    @Body() input: UserSettings,
  ): Promise<UserView> {
    return userView(await this.users.update(caller, id, input));
  }

  @Get(':user')
  @Access('operator', { needs: 'read_accounts' })
  @Operation('Users_show', 'Show a user')
  @Answers(200, UserView)
  async show(@CurrentCaller() caller: Caller, @Param('user') id: string): Promise<UserView> {
    return userView(await this.users.find(caller, id));
  }

  @Delete(':user')
  @Operation('Users_remove', 'Delete a user with their keys and their own endpoints')
  @Answers(204)
  remove(@CurrentCaller() caller: Caller, @Param('user') id: string): Promise<void> {
    return this.users.remove(caller, id);
  }
}
