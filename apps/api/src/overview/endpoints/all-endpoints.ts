import { EndpointHealth, type Trouble, TROUBLES } from '@hookjet/delivery-log';
import type { EndpointUid } from '@hookjet/records';
import { Database, Endpoint } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { IntersectionType } from '@nestjs/swagger';
import {
  badCursor,
  Choice,
  decodeCursor,
  MetadataFilter,
  type MetadataMap,
  type Page,
  PageQuery,
  Problem,
  Text,
  toPage,
} from '../../http';
import { EndpointPresenter, EndpointView } from '../../management';
import { workspacesByUid } from '../owners';
import { HealthView, healthView } from './health-view';
import { type Host, parseHost } from './host';

export class AllEndpointsQuery extends PageQuery {
  @Choice(TROUBLES, { optional: true }) health?: Trouble;
  @Text({
    optional: true,
    min: 1,
    max: 300,
    description: "The whole host of the endpoint's URL, with or without a port",
    example: 'hooks.example.com',
  })
  host?: string;
  @MetadataFilter() metadata?: MetadataMap;
}

export class EndpointWithHealth extends IntersectionType(EndpointView, HealthView) {
  @Text({ description: 'Its id' }) workspace!: string;
}

function hostIn({ host }: AllEndpointsQuery): Host | undefined {
  const parsed = host === undefined ? undefined : parseHost(host);
  if (parsed || host === undefined) return parsed;
  throw Problem.field('host', 'must be a host, such as hooks.example.com, with no scheme or path');
}

@Injectable()
export class AllEndpoints {
  constructor(
    private readonly database: Database,
    private readonly health: EndpointHealth,
    private readonly presenter: EndpointPresenter,
  ) {}

  async list(query: AllEndpointsQuery): Promise<Page<EndpointWithHealth>> {
    const { health: trouble, metadata, limit } = query;
    const order = trouble ?? 'all';
    const cursor = decodeCursor(query.cursor, ['string', 'number', 'number']);
    if (cursor && cursor[0] !== order) throw badCursor();
    const after = cursor && ([cursor[1], cursor[2]] as const);
    const found = await this.health.list({ trouble, metadata, ...hostIn(query), after }, limit + 1);
    const page = toPage(found, limit, ({ position, uid }) => [order, position, uid]);
    const views = await this.views(page.data.map(({ uid }) => uid));
    // One may have recovered since the list was read.
    return { ...page, data: views.filter(({ health }) => !trouble || health.includes(trouble)) };
  }

  private async views(uids: EndpointUid[]): Promise<EndpointWithHealth[]> {
    const [endpoints, healths] = await Promise.all([
      this.database.fork().find(Endpoint, { uid: uids }),
      this.health.of(uids),
    ]);
    const owners = endpoints.map(({ workspaceUid }) => workspaceUid);
    const views = new Map<EndpointUid, EndpointWithHealth>();
    // In turn, so that a page leaves the log's other connections to customers.
    for (const workspace of (await workspacesByUid(this.database, owners)).values()) {
      const own = endpoints.filter(({ workspaceUid }) => workspaceUid === workspace.uid);
      const shown = await this.presenter.many(workspace, own);
      own.forEach(({ uid }, at) => {
        const [view, health] = [shown[at], healths.get(uid)];
        if (view && health)
          views.set(uid, { workspace: workspace.id, ...view, ...healthView(health) });
      });
    }
    return uids.flatMap((uid) => views.get(uid) ?? []);
  }
}
