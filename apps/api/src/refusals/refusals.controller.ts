import { auditChore, Database, RefusalQueries } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor, may } from '../access';
import {
  Answers,
  ApiPage,
  decodeCursor,
  given,
  mapPage,
  Operation,
  type Page,
  Problem,
  toPage,
} from '../http';
import {
  filterOf,
  numberOf,
  RefusalQuery,
  RefusalsDiscarded,
  RefusalSelection,
  RefusalsRetried,
  RefusalView,
  refusalView,
  WholeRefusalView,
  wholeRefusalView,
} from './refusal-fields';
import { RefusalRetrier } from './refusal-retrier';

@ApiTags('Refusals')
@Access('operator')
@Controller('v1/refusals')
export class RefusalsController {
  constructor(
    private readonly database: Database,
    private readonly queries: RefusalQueries,
    private readonly retrier: RefusalRetrier,
    private readonly log: Log,
  ) {}

  @Get()
  @Access('operator', { needs: 'read' })
  @Operation('Refusals_list', 'Search the events that were refused in the last week, newest first')
  @ApiPage(RefusalView)
  async list(
    @Query() { cursor, limit, kept, ...traits }: RefusalQuery,
  ): Promise<Page<RefusalView>> {
    const [before] = decodeCursor(cursor, ['number']) ?? [];
    const filter = { ...filterOf(traits), kept: kept === undefined ? undefined : kept === 'true' };
    const rows = await this.queries.list(filter, limit + 1, before);
    return mapPage(
      toPage(rows, limit, ({ id }) => [id]),
      refusalView,
    );
  }

  @Get(':id')
  @Access('operator', { needs: 'read' })
  @Operation('Refusals_read', 'Read a refusal, with its message if that is kept')
  @Answers(200, WholeRefusalView)
  async read(@CurrentActor() actor: Actor, @Param('id') id: string): Promise<WholeRefusalView> {
    const refusal = await this.queries.read(numberOf(id));
    if (!refusal) throw Problem.notFound('refusal');
    return wholeRefusalView(
      may(actor, 'read_content') ? refusal : { ...refusal, message: undefined },
    );
  }

  @Post('retry')
  @Operation('Refusals_retry', 'Publish kept refusals again: those that match, or all')
  @Answers(200, RefusalsRetried)
  async retry(
    @CurrentActor() actor: Actor,
    @Body() selection: RefusalSelection,
  ): Promise<RefusalsRetried> {
    const outcome = await this.retrier.retry(filterOf(selection));
    await auditChore(this.database, actor, 'refusals_retried', outcome.retried);
    return outcome;
  }

  @Post('discard')
  @Operation('Refusals_discard', 'Drop the messages of the kept refusals that match, for good')
  @Answers(200, RefusalsDiscarded)
  async discard(
    @CurrentActor() actor: Actor,
    @Body() selection: RefusalSelection,
  ): Promise<RefusalsDiscarded> {
    if (Object.keys(given(selection)).length === 0)
      throw Problem.field('body', 'selects nothing: give at least one field', 'EMPTY_SELECTION');
    const discarded = await this.queries.discard(filterOf(selection));
    this.log.info({ discarded }, 'Kept refusals were discarded');
    await auditChore(this.database, actor, 'refusals_discarded', discarded);
    return { discarded };
  }
}
