import { ApiKey, Database } from '@hookjet/storage';
import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../../access';
import { Answers, ApiPage, mapPage, type Page, pageById, PageQuery } from '../../http';
import { CreatedKey, CreateKey, KeySettings, KeyView, keyView } from './key-fields';
import { KeysService } from './keys.service';

@ApiTags('Keys')
@Access('operator')
@Controller('v1/workspaces/:ws/keys')
export class KeysController {
  constructor(
    private readonly database: Database,
    private readonly keys: KeysService,
  ) {}

  @Post()
  @Answers(201, 'Create a key for a user, or take one over', CreatedKey)
  async create(@CurrentCaller() caller: Caller, @Body() input: CreateKey): Promise<CreatedKey> {
    const { key, token = null } = await this.keys.create(caller, input);
    return { ...keyView(key), token };
  }

  @Get()
  @ApiOperation({ summary: 'List keys by id' })
  @ApiPage(KeyView)
  async list(@CurrentCaller() caller: Caller, @Query() query: PageQuery): Promise<Page<KeyView>> {
    const where = { workspaceUid: caller.workspace.uid };
    return mapPage(await pageById(this.database.fork(), ApiKey, where, query), keyView);
  }

  @Get(':id')
  @Answers(200, 'Show a key', KeyView)
  async show(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<KeyView> {
    return keyView(await this.keys.find(caller, id));
  }

  @Patch(':id')
  @Answers(200, 'Change a key', KeyView)
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() input: KeySettings,
  ): Promise<KeyView> {
    return keyView(await this.keys.update(caller, id, input));
  }

  @Delete(':id')
  @Answers(204, 'Delete a key')
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.keys.remove(caller, id);
  }
}
