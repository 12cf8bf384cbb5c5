import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor } from '../../access';
import { Answers, Operation } from '../../http';
import { Search } from './search';
import { SearchQuery, SearchView } from './search-views';

@ApiTags('Console page (internal)')
@Access('operator', { needs: 'read_accounts' })
@Controller('v1/console/search')
export class SearchController {
  constructor(private readonly search: Search) {}

  @Get()
  @Operation('Console_search', 'Find whatever a text names. A provisioner finds only workspaces')
  @Answers(200, SearchView)
  find(@CurrentActor() actor: Actor, @Query() { q }: SearchQuery): Promise<SearchView> {
    return this.search.find(actor, q);
  }
}
