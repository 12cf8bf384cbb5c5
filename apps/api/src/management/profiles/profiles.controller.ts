import { Directory } from '@hookjet/directory';
import { jsonAsWritten, parseProfile, type ProfileBook } from '@hookjet/profiles';
import { Body, Controller, Delete, Get, Param, Put, Query, RawBody } from '@nestjs/common';
import { ApiBody, ApiOkResponse, ApiTags, getSchemaPath } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor, profileNamed } from '../../access';
import {
  AddRouteConfig,
  Answers,
  ApiPage,
  CurrentVersion,
  Flag,
  isObject,
  mapPage,
  Operation,
  type Page,
  pageOfNames,
  PageQuery,
  Problem,
  TakesIfMatch,
  Text,
  Version,
} from '../../http';
import { ForceQuery } from './force-query';
import { AnswersJsonText } from './json-text';
import { ProfilesService } from './profiles.service';

class ProfileSummary {
  @Text() name!: string;
  @Flag() built_in!: boolean;
  @Text({ nullable: true }) extends!: string | null;
  @Text() description!: string;
}

const RESOLVED = {
  description: 'The profile, with everything that it inherits filled in',
  schema: { $ref: getSchemaPath('Profile') },
};

function documentIn(book: ProfileBook, name: string): object {
  const document = book.written(name);
  if (!document) throw Problem.notFound('profile');
  return document;
}

@ApiTags('Profiles')
@Access('operator')
@Controller('v1/profiles')
export class ProfilesController {
  constructor(
    private readonly directory: Directory,
    private readonly profiles: ProfilesService,
  ) {}

  @Get()
  @Access('operator', { needs: 'read' })
  @Operation('Profiles_list', 'List profiles by name')
  @ApiPage(ProfileSummary)
  async list(@Query() query: PageQuery): Promise<Page<ProfileSummary>> {
    const book = await this.directory.latestProfiles();
    return mapPage(pageOfNames(book.names().sort(), query), (name) => {
      const { lineage, description } = profileNamed(book, name);
      return { name, built_in: book.isBuiltIn(name), extends: lineage[1] ?? null, description };
    });
  }

  @Get(':name')
  @Access('operator', { needs: 'read' })
  @Operation('Profiles_show', 'Show a profile')
  @ApiOkResponse(RESOLVED)
  @AnswersJsonText()
  async show(@Param('name') name: string, @CurrentVersion() version: Version): Promise<string> {
    const document = documentIn(await this.directory.latestProfiles(), name);
    version.require(document);
    version.announce(document);
    return jsonAsWritten(document);
  }

  @Put(':name')
  @AddRouteConfig({ bulk: true })
  @TakesIfMatch()
  @Operation('Profiles_put', 'Create or replace a profile of your own')
  @ApiBody({
    description: 'The fields in which it differs from the profile that it extends',
    schema: { $ref: getSchemaPath('PutProfile') },
  })
  @ApiOkResponse(RESOLVED)
  @AnswersJsonText()
  async put(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @Query() query: ForceQuery,
    @Body() body: unknown,
    @RawBody() bytes: Buffer,
    @CurrentVersion() version: Version,
  ): Promise<string> {
    if (!isObject(body)) throw Problem.field('body', 'must be a JSON object');
    const { after } = await this.profiles.put(name, parseProfile(new TextDecoder().decode(bytes)), {
      actor,
      force: query.force === 'true',
      precondition: (state) => version.require(state),
    });
    const saved = documentIn(after, name);
    version.announce(saved);
    return jsonAsWritten(saved);
  }

  @Delete(':name')
  @TakesIfMatch()
  @Operation('Profiles_remove', 'Delete a profile that no workspace, endpoint or profile uses')
  @Answers(204)
  remove(
    @CurrentActor() actor: Actor,
    @Param('name') name: string,
    @CurrentVersion() version: Version,
  ): Promise<void> {
    return this.profiles.remove(name, actor, (state) => version.require(state));
  }
}
