import { Changes } from '@hookjet/directory';
import { SHARED } from '@hookjet/records';
import { hashToken } from '@hookjet/secrets';
import { audit, Database, OperatorKey, type Role, ROLES } from '@hookjet/storage';
import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor, OPERATOR_KEY_PREFIX } from '../../access';
import {
  Answers,
  ApiPage,
  Choice,
  mapPage,
  Operation,
  type Page,
  pageById,
  PageQuery,
  Problem,
  Text,
  Time,
} from '../../http';
import { changesBetween } from '../audit/field-changes';
import { newKeyId, newToken } from './key-fields';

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
    private readonly changes: Changes,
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
    const token = newToken(OPERATOR_KEY_PREFIX);
    const key = {
      id: newKeyId(),
      name,
      role,
      tokenHash: hashToken(token),
      createdAt: new Date(),
      lastUsedAt: null,
    };
    await this.changes.commit(SHARED, async (em) => {
      await em.insert(OperatorKey, { ...key });
      audit(
        em,
        SHARED,
        actor,
        'operator_key.created',
        key.id,
        {},
        changesBetween({}, { name, role }),
      );
    });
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
    return this.changes.commit(SHARED, async (em) => {
      const key = await em.findOne(OperatorKey, { id });
      if (!key) throw Problem.notFound('key');
      em.remove(key);
      audit(em, SHARED, actor, 'operator_key.deleted', id, { name: key.name });
    });
  }
}
