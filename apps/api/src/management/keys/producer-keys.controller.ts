import { Database, ProducerKey } from '@hookjet/storage';
import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor } from '../../access';
import {
  Answers,
  ApiPage,
  mapPage,
  Operation,
  type Page,
  pageById,
  PageQuery,
  Text,
  TextList,
  Time,
} from '../../http';
import { ProviderKeys } from './provider-keys';

class CreateProducerKey {
  @Text({ min: 1, max: 255 }) name!: string;

  @TextList({
    optional: true,
    nullable: true,
    maxItems: 10_000,
    min: 1,
    max: 128,
    description:
      'The ids of those that it may publish to; all, if null or absent. A deleted workspace leaves the list',
  })
  workspaces?: string[] | null;
}

class ProducerKeyView {
  @Text() id!: string;
  @Text() name!: string;
  @TextList({ nullable: true }) workspaces!: string[] | null;
  @Time() created_at!: Date;
  @Time({ nullable: true, description: 'When a producer last sent it, up to a minute behind' })
  last_used_at!: Date | null;
}

class CreatedProducerKey extends ProducerKeyView {
  @Text({ description: 'Shown only here' }) token!: string;
}

function viewOf({ id, name, workspaces, createdAt, lastUsedAt }: ProducerKey): ProducerKeyView {
  return { id, name, workspaces, created_at: createdAt, last_used_at: lastUsedAt };
}

@ApiTags('Keys')
@Access('operator')
@Controller('v1/producer-keys')
export class ProducerKeysController {
  constructor(
    private readonly database: Database,
    private readonly keys: ProviderKeys,
  ) {}

  @Post()
  @Operation('ProducerKeys_create', 'Create a key that can only publish events')
  @Answers(201, CreatedProducerKey)
  async create(
    @CurrentActor() actor: Actor,
    @Body() { name, workspaces = null }: CreateProducerKey,
  ): Promise<CreatedProducerKey> {
    const { key, token } = await this.keys.create(actor, 'producer_key', { name, workspaces });
    return { ...viewOf(key), token };
  }

  @Get()
  @Access('operator', { needs: 'read' })
  @Operation('ProducerKeys_list', 'List producer keys by id')
  @ApiPage(ProducerKeyView)
  async list(@Query() query: PageQuery): Promise<Page<ProducerKeyView>> {
    return mapPage(await pageById(this.database.fork(), ProducerKey, {}, query), viewOf);
  }

  @Delete(':id')
  @Operation('ProducerKeys_remove', 'Delete a producer key')
  @Answers(204)
  remove(@CurrentActor() actor: Actor, @Param('id') id: string): Promise<void> {
    return this.keys.remove(actor, 'producer_key', id);
  }
}
