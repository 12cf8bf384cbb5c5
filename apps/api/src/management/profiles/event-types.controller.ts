import { Directory } from '@hookjet/directory';
import { catalogAsOpenApi, jsonAsWritten, type Profile, standaloneSchema } from '@hookjet/profiles';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse, ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller, profileNamed } from '../../access';
import {
  AnyObject,
  ApiPage,
  Choice,
  Flag,
  Operation,
  pageOfNames,
  PageQuery,
  Text,
  Turn,
} from '../../http';
import { EndpointFinder } from '../endpoints';
import { AnswersJsonText } from './json-text';

/** Each schema repeats the definitions that it uses, so a page ends early once it has this much. */
const PAGE_CHARACTERS = 4_000_000;

class CatalogQuery extends PageQuery {
  /** A catalog is usually wanted whole. */
  override limit = 250;

  @Text({ optional: true, description: 'Only the type of this name' }) name?: string;
  @Choice(['true', 'false'], { optional: true, description: '`false` leaves out each `schema`' })
  schemas?: string;
  @Text({ optional: true, description: "Those of this endpoint's profile, which may be its own" })
  endpoint_id?: string;
}

class EventTypeView {
  @Text() name!: string;
  @Text({ nullable: true }) description!: string | null;
  @Text({ nullable: true, description: 'The heading that it is listed under' }) group!:
    string | null;
  @Flag({ description: 'It is being retired, but is still sent' }) deprecated!: boolean;
  @Flag({ description: 'Only an endpoint that names it gets it, never a pattern' })
  explicit!: boolean;
  @AnyObject({
    nullable: true,
    optional: true,
    description: 'The JSON Schema of its data, with the definitions that it uses',
  })
  schema?: object | null;
  @AnyObject({ nullable: true }) example!: object | null;
  @Text({ nullable: true, example: '30s' }) collapse_window!: string | null;
}

@ApiTags('Event types')
@Access('member', { needs: 'read' })
@Controller('v1/workspaces/:ws/event-types')
export class EventTypesController {
  private readonly exports = new WeakMap<Profile, string>();

  constructor(
    private readonly directory: Directory,
    private readonly endpoints: EndpointFinder,
  ) {}

  @Get()
  @Operation('EventTypes_list', "List the profile's event types; none, if it accepts any")
  @ApiPage(EventTypeView)
  @AnswersJsonText()
  async list(@CurrentCaller() caller: Caller, @Query() query: CatalogQuery): Promise<string> {
    const profile = await this.profileOf(caller, query.endpoint_id);
    const catalog = this.directory.profiles.document(profile.name)?.event_types ?? [];
    const types = new Map(catalog.map((type) => [type.name, type]));
    const names = [...types.keys()].filter((name) => name === (query.name ?? name));
    const turn = new Turn();
    const data: EventTypeView[] = [];
    let characters = 0;
    for (const name of pageOfNames(names, query).data) {
      if (characters > PAGE_CHARACTERS) break;
      if (turn.isOver) await turn.next();
      const { description = null, collapse_window = null } = types.get(name) ?? {};
      const { group = null, deprecated = false, explicit = false } = types.get(name) ?? {};
      const example = profile.eventTypes?.get(name)?.written.example ?? null;
      const found = query.schemas === 'false' ? undefined : standaloneSchema(profile, name);
      characters += found?.size ?? 0;
      data.push({
        name,
        description,
        group,
        deprecated,
        explicit,
        schema: found?.schema,
        example,
        collapse_window,
      });
    }
    return jsonAsWritten({
      ...pageOfNames(names, { cursor: query.cursor, limit: data.length }),
      data,
    });
  }

  @Get('openapi')
  @Operation('EventTypes_export', 'Export the event types as OpenAPI 3.1 webhooks')
  @ApiOkResponse({
    description: 'An OpenAPI 3.1 document',
    schema: { type: 'object', additionalProperties: true },
  })
  @AnswersJsonText()
  export(@CurrentCaller() { profile }: Caller): string {
    const document = this.exports.get(profile) ?? jsonAsWritten(catalogAsOpenApi(profile));
    this.exports.set(profile, document);
    return document;
  }

  private async profileOf(caller: Caller, endpointId: string | undefined): Promise<Profile> {
    const own =
      endpointId !== undefined && (await this.endpoints.visible(caller, endpointId)).profile;
    return own ? profileNamed(await this.directory.latestProfiles(), own) : caller.profile;
  }
}
