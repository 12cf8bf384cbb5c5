import { Database, OperatorKey, type Role, ROLES } from '@hookjet/storage';
import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor } from '../../access';
import {
  Answers,
  ApiPage,
  Choice,
  mapPage,
  Operation,
  type Page,
  pageById,
  PageQuery,
  Text,
  Time,
} from '../../http';
import { ProviderKeys } from './provider-keys';

class CreateOperatorKey {
  @Text({ min: 1, max: 255, description: 'Whose it is, or what it is for. The audit log shows it' })
  name!: string;

  @Choice(ROLES) role!: Role;
}

class OperatorKeyView extends CreateOperatorKey {
  @Text() id!: string;
  @Time() created_at!: Date;
  @Time({ nullable: true, description: 'Up to a minute behind' }) last_used_at!: Date | null;
}

class CreatedOperatorKey extends OperatorKeyView {
  @Text({ description: 'Shown only here' }) token!: string;
}

function viewOf({ id, name, role, createdAt, lastUsedAt }: OperatorKey): OperatorKeyView {
  return { id, name, role, created_at: createdAt, last_used_at: lastUsedAt };
}

@ApiTags('Keys')
@Access('operator')
@Controller('v1/operator-keys')
export class OperatorKeysController {
  constructor(
    private readonly database: Database,
    private readonly keys: ProviderKeys,
  ) {}

  @Post()
  @Operation(
    'OperatorKeys_create',
    'Create a named key, with a role, for one of your own people or programs',
  )
  @Answers(201, CreatedOperatorKey)
  async create(
    @CurrentActor() actor: Actor,
    @Body() { name, role }: CreateOperatorKey,
  ): Promise<CreatedOperatorKey> {
    const { key, token } = await this.keys.create(actor, 'operator_key', { name, role });
    return { ...viewOf(key), token };
  }

  @Get()
  @Access('operator', { needs: 'read' })
  @Operation('OperatorKeys_list', 'List operator keys by id')
  @ApiPage(OperatorKeyView)
  async list(@Query() query: PageQuery): Promise<Page<OperatorKeyView>> {
    return mapPage(await pageById(this.database.fork(), OperatorKey, {}, query), viewOf);
  }

  @Delete(':id')
  @Operation('OperatorKeys_remove', 'Delete an operator key, with its sessions and portal links')
  @Answers(204)
  remove(@CurrentActor() actor: Actor, @Param('id') id: string): Promise<void> {
    return this.keys.remove(actor, 'operator_key', id);
  }
}
