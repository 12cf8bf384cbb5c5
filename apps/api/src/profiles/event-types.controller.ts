import { Directory } from '@hookjet/directory';
import { catalogAsOpenApi } from '@hookjet/profiles';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, WorkspaceRoutes } from '../access';
import { AnyObject, ApiPage, mapPage, type Page, pageOfNames, PageQuery, Text } from '../http';

class CatalogQuery extends PageQuery {
  /** A catalog is usually wanted whole. */
  override limit = 250;
}

class EventTypeView {
  @Text() name!: string;
  @Text({ nullable: true }) description!: string | null;
  @AnyObject({ nullable: true, description: 'The JSON Schema of its data' }) schema!: object | null;
  @AnyObject({ nullable: true }) example!: object | null;
  @Text({ nullable: true, example: '30s' }) collapse_window!: string | null;
}

@ApiTags('Event types')
@WorkspaceRoutes()
@Controller('v1/workspaces/:ws/event-types')
export class EventTypesController {
  constructor(private readonly directory: Directory) {}

  @Get()
  @ApiOperation({ summary: "List the profile's event types; none, if it accepts any" })
  @ApiPage(EventTypeView)
  list(@CurrentCaller() { profile }: Caller, @Query() query: CatalogQuery): Page<EventTypeView> {
    const catalog = this.directory.profiles.document(profile.name)?.event_types ?? [];
    const types = new Map(catalog.map((type) => [type.name, type]));
    return mapPage(pageOfNames([...types.keys()], query), (name) => {
      const {
        description = null,
        schema = null,
        example = null,
        collapse_window = null,
      } = types.get(name) ?? {};
      return { name, description, schema, example, collapse_window };
    });
  }

  @Get('openapi')
  @ApiOperation({ summary: 'Export the event types as OpenAPI 3.1 webhooks' })
  @ApiOkResponse({ description: 'An OpenAPI 3.1 document', schema: { type: 'object' } })
  export(@CurrentCaller() { profile }: Caller): object {
    return catalogAsOpenApi(profile);
  }
}
