import { isDeepStrictEqual } from 'node:util';
import { Changes, Directory } from '@hookjet/directory';
import {
  asWritten,
  jsonAsWritten,
  parseProfile,
  ProfileBook,
  type ProfileDocument,
} from '@hookjet/profiles';
import { SHARED } from '@hookjet/records';
import { Database, StoredProfile } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Body, Controller, Get, Param, Put, Query, RawBody } from '@nestjs/common';
import { ApiBody, ApiOkResponse, ApiTags, getSchemaPath } from '@nestjs/swagger';
import { Access, profileNamed } from '../../access';
import {
  AddRouteConfig,
  ApiPage,
  Choice,
  CurrentVersion,
  Flag,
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
import { AnswersJsonText } from './json-text';
import { requireHarmless } from './profile-use';

class PutProfileQuery {
  @Choice(['true', 'false'], {
    optional: true,
    description:
      'Needed where it is in use and the change alters its signature, headers or envelope, shortens its retention, drops a type that endpoints name, or lifts a safeguard by leaving it out. Otherwise 409 `PROFILE_IN_USE` lists those `changes`',
  })
  force?: string;
}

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

async function storedTexts(em: EntityManager): Promise<Map<string, string>> {
  const rows = await em.findAll(StoredProfile);
  return new Map(rows.map((row) => [row.name, row.document]));
}

function parsed(texts: ReadonlyMap<string, string>): Map<string, ProfileDocument> {
  return new Map([...texts].map(([name, text]) => [name, parseProfile(text)]));
}

function requireValid(book: ProfileBook, name: string, document: unknown): void {
  const faults = book.check(name, document);
  if (faults.length > 0) throw Problem.invalid(faults);
}

@ApiTags('Profiles')
@Access('operator')
@Controller('v1/profiles')
export class ProfilesController {
  constructor(
    private readonly directory: Directory,
    private readonly changes: Changes,
    private readonly database: Database,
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
    @Param('name') name: string,
    @Query() query: PutProfileQuery,
    @Body() body: unknown,
    @RawBody() bytes: Buffer,
    @CurrentVersion() version: Version,
  ): Promise<string> {
    const judged = await storedTexts(this.database.fork());
    requireValid(new ProfileBook(parsed(judged)), name, body);
    const document = parseProfile(new TextDecoder().decode(bytes));
    const saved = await this.changes.commit(SHARED, async (em) => {
      const texts = await storedTexts(em);
      const stored = parsed(texts);
      const before = new ProfileBook(stored);
      version.require(before.written(name));
      // A large catalog is slow to check, so it is checked again only if a profile has just changed.
      if (!isDeepStrictEqual(texts, judged)) requireValid(before, name, document);
      const after = new ProfileBook(stored.set(name, document));
      if (query.force !== 'true') await requireHarmless(em, name, document, before, after);
      await em.upsert(StoredProfile, {
        name,
        document: jsonAsWritten(asWritten(document)),
        updatedAt: new Date(),
      });
      return documentIn(after, name);
    });
    version.announce(saved);
    return jsonAsWritten(saved);
  }
}
