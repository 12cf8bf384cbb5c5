import { SourceStreams } from '@hookjet/broker';
import { Body, Controller, Delete, Get, Param, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor } from '../access';
import {
  Answers,
  ApiPage,
  Choice,
  decodeCursor,
  Operation,
  type Page,
  PageQuery,
  Problem,
  toPage,
} from '../http';
import { PutSource, SourceView } from './source-fields';
import { SourceHealth } from './source-health';
import { type Source, SourceStore } from './source-store';
import { SourcesService } from './sources.service';

class DeleteSourceQuery {
  @Choice(['true', 'false'], {
    optional: true,
    description: 'Delete it even if the stream that Hookjet made for it has messages',
  })
  force?: string;
}

@ApiTags('Sources')
@Access('operator')
@Controller('v1/sources')
export class SourcesController {
  constructor(
    private readonly sources: SourcesService,
    private readonly store: SourceStore,
    private readonly streams: SourceStreams,
    private readonly health: SourceHealth,
  ) {}

  @Get()
  @Access('operator', { needs: 'read' })
  @Operation('Sources_list', 'List sources by name, with their lag')
  @ApiPage(SourceView)
  async list(@Query() { cursor, limit }: PageQuery): Promise<Page<SourceView>> {
    const [after] = decodeCursor(cursor, ['string']) ?? [''];
    const rest = (await this.store.all()).filter(({ name }) => name > after);
    const page = toPage(rest, limit, ({ name }) => [name]);
    return { ...page, data: await Promise.all(page.data.map((source) => this.viewOf(source))) };
  }

  @Get(':name')
  @Access('operator', { needs: 'read' })
  @Operation('Sources_read', 'Read a source and its lag')
  @Answers(200, SourceView)
  async read(@Param('name') name: string): Promise<SourceView> {
    const source = await this.store.find(name);
    if (!source) throw Problem.notFound('source');
    return this.viewOf(source);
  }

  @Put(':name')
  @Operation('Sources_put', 'Create or replace a durable reader of a JetStream stream')
  @Answers(200, SourceView)
  async put(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @Body() input: PutSource,
  ): Promise<SourceView> {
    return this.viewOf(await this.sources.put(actor, name, input));
  }

  @Delete(':name')
  @Operation('Sources_remove', 'Delete a source, its consumer, and a stream that was made for it')
  @Answers(204)
  remove(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @Query() { force }: DeleteSourceQuery,
  ): Promise<void> {
    return this.sources.remove(actor, name, force === 'true');
  }

  private async viewOf(source: Source): Promise<SourceView> {
    const { name, stream, subject, start, maxBytes, workspaces, map } = source;
    return {
      ...(await this.health.of(source)),
      stream: stream ?? this.streams.nameOfOwn(name),
      subject,
      start,
      max_bytes: maxBytes,
      workspaces,
      map,
      created_at: source.createdAt,
      updated_at: source.updatedAt,
    };
  }
}
