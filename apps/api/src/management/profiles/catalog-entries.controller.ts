import { Directory } from '@hookjet/directory';
import { jsonAsWritten, type ProfileBook } from '@hookjet/profiles';
import { Body, Controller, Delete, Get, Param, Put, Query, RawBody } from '@nestjs/common';
import { ApiBody, ApiOkResponse, ApiTags, getSchemaPath } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor } from '../../access';
import {
  AddRouteConfig,
  Answers,
  ApiPage,
  CurrentVersion,
  isObject,
  mapPage,
  Operation,
  pageOfNames,
  PageQuery,
  Problem,
  TakesIfMatch,
  Version,
} from '../../http';
import { catalogOf, type Entry, entryIn, parseEntry } from './catalog-entry';
import { ForceQuery } from './force-query';
import { AnswersJsonText } from './json-text';
import { ProfilesService } from './profiles.service';

const ENTRY = {
  description: 'The entry, as it was written',
  schema: { $ref: getSchemaPath('CatalogEntry') },
};

function existingEntry(book: ProfileBook, name: string, type: string): Entry {
  const entry = entryIn(book, name, type);
  if (!entry) throw Problem.notFound('event type');
  return entry;
}

/** An entry has a version of its own, so that changes to different ones never conflict. */
@ApiTags('Profiles')
@Access('operator')
@Controller('v1/profiles/:name/event-types')
export class CatalogEntriesController {
  constructor(
    private readonly directory: Directory,
    private readonly profiles: ProfilesService,
  ) {}

  @Get()
  @Access('operator', { needs: 'read' })
  @Operation('CatalogEntries_list', "List a profile's catalog, with what it inherits")
  @ApiPage('CatalogEntry')
  @AnswersJsonText()
  async list(@Param('name') name: string, @Query() query: PageQuery): Promise<string> {
    const catalog = catalogOf(await this.directory.latestProfiles(), name) ?? [];
    const entries = new Map(catalog.map((entry) => [String(entry.name), entry]));
    const page = pageOfNames([...entries.keys()], query);
    return jsonAsWritten(mapPage(page, (type) => entries.get(type)));
  }

  @Get(':type')
  @Access('operator', { needs: 'read' })
  @Operation('CatalogEntries_show', 'Show one entry of a catalog')
  @ApiOkResponse(ENTRY)
  @AnswersJsonText()
  async show(
    @Param('name') name: string,
    @Param('type') type: string,
    @CurrentVersion() version: Version,
  ): Promise<string> {
    const entry = existingEntry(await this.directory.latestProfiles(), name, type);
    version.require(entry);
    version.announce(entry);
    return jsonAsWritten(entry);
  }

  @Put(':type')
  @AddRouteConfig({ bulk: true })
  @TakesIfMatch()
  @Operation('CatalogEntries_put', 'Create or replace one entry of a catalog')
  @ApiBody({ schema: { $ref: getSchemaPath('PutCatalogEntry') } })
  @ApiOkResponse(ENTRY)
  @AnswersJsonText()
  async put(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @Param('type') type: string,
    @Query() query: ForceQuery,
    @Body() body: unknown,
    @RawBody() bytes: Buffer,
    @CurrentVersion() version: Version,
  ): Promise<string> {
    if (!isObject(body)) throw Problem.field('body', 'must be a JSON object');
    const { after } = await this.profiles.putEntry(name, type, parseEntry(type, bytes), {
      actor,
      force: query.force === 'true',
      precondition: (state) => version.require(state),
    });
    const entry = existingEntry(after, name, type);
    version.announce(entry);
    return jsonAsWritten(entry);
  }

  @Delete(':type')
  @TakesIfMatch()
  @Operation('CatalogEntries_remove', 'Delete one entry of a catalog, so that its type is refused')
  @Answers(204)
  async remove(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @Param('type') type: string,
    @Query() query: ForceQuery,
    @CurrentVersion() version: Version,
  ): Promise<void> {
    await this.profiles.putEntry(name, type, null, {
      actor,
      force: query.force === 'true',
      precondition: (state) => version.require(state),
    });
  }
}
