import { Changes, Directory } from '@hookjet/directory';
import { ProfileBook, type ProfileDocument, type ResolvedDocument } from '@hookjet/profiles';
import { SHARED } from '@hookjet/records';
import { StoredProfile } from '@hookjet/storage';
import { Body, Controller, Get, Param, Put, Query } from '@nestjs/common';
import { ApiBody, ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { OperatorRoutes, profileNamed } from '../access';
import {
  ApiPage,
  Choice,
  Flag,
  mapPage,
  type Page,
  pageOfNames,
  PageQuery,
  Problem,
  Text,
  CurrentVersion,
  TakesIfMatch,
  Version,
} from '../http';
import { PROFILE_SCHEMA } from './profile-schema';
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
  schema: { ...PROFILE_SCHEMA, example: new ProfileBook().document('standard') },
};

function documentIn(book: ProfileBook, name: string): ResolvedDocument {
  const document = book.document(name);
  if (!document) throw Problem.notFound('profile');
  return document;
}

function requireValid(
  book: ProfileBook,
  name: string,
  document: unknown,
): asserts document is ProfileDocument {
  const faults = book.check(name, document);
  if (faults.length > 0) throw Problem.invalid(faults);
}

@ApiTags('Profiles')
@OperatorRoutes()
@Controller('v1/profiles')
export class ProfilesController {
  constructor(
    private readonly directory: Directory,
    private readonly changes: Changes,
  ) {}

  @Get()
  @ApiOperation({ summary: 'List profiles by name' })
  @ApiPage(ProfileSummary)
  async list(@Query() query: PageQuery): Promise<Page<ProfileSummary>> {
    const book = await this.directory.latestProfiles();
    return mapPage(pageOfNames(book.names().sort(), query), (name) => {
      const { lineage, description } = profileNamed(book, name);
      return { name, built_in: book.isBuiltIn(name), extends: lineage[1] ?? null, description };
    });
  }

  @Get(':name')
  @ApiOperation({ summary: 'Show a profile' })
  @ApiOkResponse(RESOLVED)
  async show(
    @Param('name') name: string,
    @CurrentVersion() version: Version,
  ): Promise<ResolvedDocument> {
    const document = documentIn(await this.directory.latestProfiles(), name);
    version.require(document);
    version.announce(document);
    return document;
  }

  @Put(':name')
  @TakesIfMatch()
  @ApiOperation({ summary: 'Create or replace a profile of your own' })
  @ApiBody({
    description: 'The fields in which it differs from the profile that it extends',
    schema: {
      ...PROFILE_SCHEMA,
      example: { extends: 'standard', retry: { delays: ['1m', '1h'] } },
    },
  })
  @ApiOkResponse(RESOLVED)
  async put(
    @Param('name') name: string,
    @Query() query: PutProfileQuery,
    @Body() document: unknown,
    @CurrentVersion() version: Version,
  ): Promise<ResolvedDocument> {
    requireValid(await this.directory.latestProfiles(), name, document);
    const saved = await this.changes.commit(SHARED, async (em) => {
      const rows = await em.findAll(StoredProfile);
      const stored = new Map(
        rows.map((row) => [row.name, JSON.parse(row.document) as ProfileDocument]),
      );
      const before = new ProfileBook(stored);
      version.require(before.document(name));
      // Again, since a profile that it extends, or that extends it, may just have changed.
      requireValid(before, name, document);
      const after = new ProfileBook(stored.set(name, document));
      if (query.force !== 'true') await requireHarmless(em, name, document, before, after);
      await em.upsert(StoredProfile, {
        name,
        document: JSON.stringify(document),
        updatedAt: new Date(),
      });
      return documentIn(after, name);
    });
    version.announce(saved);
    return saved;
  }
}
