import { type EventNames, EventQueries, type StoredEvent } from '@hookjet/delivery-log';
import { Database, type Workspace } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { EventView, eventView, stampInCursor, WithdrawnEvents } from '../../history';
import { decodeCursor, type Page, PageQuery, Problem, Text, toPage } from '../../http';
import { workspacesByUid } from '../owners';

const NAME = { optional: true, min: 1, max: 1024 };

export class AllEventsQuery extends PageQuery {
  @Text({ ...NAME, description: 'Give this, `reference`, or both' }) id?: string;
  @Text(NAME) reference?: string;
}

export class EventWithWorkspace extends EventView {
  @Text({ description: 'Its id' }) workspace!: string;
}

function namesIn({ id, reference }: AllEventsQuery): EventNames {
  const references = reference === undefined ? undefined : [reference];
  if (id !== undefined) return { ids: [id], references };
  if (references) return { references };
  throw Problem.field('id', 'is required, unless reference is given');
}

@Injectable()
export class AllEvents {
  constructor(
    private readonly database: Database,
    private readonly events: EventQueries,
    private readonly withdrawn: WithdrawnEvents,
  ) {}

  async list(query: AllEventsQuery): Promise<Page<EventWithWorkspace>> {
    const cursor = decodeCursor(query.cursor, ['string']);
    const after = cursor && stampInCursor(cursor[0]);
    const found = await this.events.listNamed(namesIn(query), query.limit + 1, after);
    const page = toPage(found, query.limit, ({ acceptance }) => [acceptance]);
    const shown = await this.withOwners(page.data);
    return { ...page, data: shown.map(([view, { id }]) => ({ workspace: id, ...view })) };
  }

  /** As the operator sees them in their own workspaces. */
  async withOwners(events: readonly StoredEvent[]): Promise<[EventView, Workspace][]> {
    const owners = await workspacesByUid(
      this.database,
      events.map(({ workspace }) => workspace),
    );
    return (await this.withdrawn.marked(events)).flatMap((event): [EventView, Workspace][] => {
      const owner = owners.get(event.workspace);
      return owner ? [[eventView(event, { operator: true }), owner]] : [];
    });
  }
}
