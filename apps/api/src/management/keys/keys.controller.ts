import { ApiKey, Database } from '@hookjet/storage';
import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../../access';
import { Answers, ApiPage, mapPage, Operation, type Page, pageById, PageQuery } from '../../http';
import { CreatedKey, CreateKey, KeySettings, KeyView, keyView } from './key-fields';
import { KeysService } from './keys.service';

@ApiTags('Keys')
@Access('operator', { needs: 'provision' })
@Controller('v1/workspaces/:ws/keys')
export class KeysController {
  constructor(
    private readonly database: Database,
    private readonly keys: KeysService,
  ) {}

  @Post()
  @Operation('Keys_create', 'Create a key for a user, or take one over')
  @Answers(201, CreatedKey)
  async create(@CurrentCaller() caller: Caller, @Body() input: CreateKey): Promise<CreatedKey> {
    const { key, token = null } = await this.keys.create(caller, input);
    return { ...keyView(key), token };
  }

  @Get()
  @Access('operator', { needs: 'read_accounts' })
  @Operation('Keys_list', 'List keys by id')
  @ApiPage(KeyView)
  async list(@CurrentCaller() caller: Caller, @Query() query: PageQuery): Promise<Page<KeyView>> {
    const where = { workspaceUid: caller.workspace.uid };
    return mapPage(await pageById(this.database.fork(), ApiKey, where, query), keyView);
  }

  @Get(':id')
  @Access('operator', { needs: 'read_accounts' })
  @Operation('Keys_show', 'Show a key')
  @Answers(200, KeyView)
  async show(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<KeyView> {
    return keyView(await this.keys.find(caller, id));
  }

  @Patch(':id')
  @Operation('Keys_update', 'Change a key')
  @Answers(200, KeyView)
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() input: KeySettings,
  ): Promise<KeyView> {
    return keyView(await this.keys.update(caller, id, input));
  }

  @Delete(':id')
  @Operation('Keys_remove', 'Delete a key')
  @Answers(204)
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.keys.remove(caller, id);
  }
}
