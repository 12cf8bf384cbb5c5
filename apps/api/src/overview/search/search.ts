import { DeliveryQueries, EventQueries } from '@hookjet/delivery-log';
import { deliveryId, type EndpointUid, timeOf } from '@hookjet/records';
import { Database, Endpoint, RefusalQueries } from '@hookjet/storage';
import { isoTime } from '@hookjet/text';
import { Injectable } from '@nestjs/common';
import { type Actor, may } from '../../access';
import { spellingsOf } from '../../history';
import { type RefusalView, refusalView } from '../../refusals';
import { type EndpointSummary, endpointSummary } from '../endpoints/endpoint-summary';
import { AllEvents } from '../events/all-events';
import { ownerView, workspacesByUid } from '../owners';
import { type FoundDelivery, type FoundEvent, KINDS, type SearchView } from './search-views';
import { SettingsSearch } from './settings-search';

const MOST_SHOWN = 20;
/** The extra one shows that there are more. */
const LIMIT = MOST_SHOWN + 1;

/** Looks one text up as everything that it could be. */
@Injectable()
export class Search {
  constructor(
    private readonly database: Database,
    private readonly settings: SettingsSearch,
    private readonly eventQueries: EventQueries,
    private readonly allEvents: AllEvents,
    private readonly deliveryQueries: DeliveryQueries,
    private readonly refusalQueries: RefusalQueries,
  ) {}

  async find(actor: Actor, typed: string): Promise<SearchView> {
    const text = typed.trim();
    // A reference may itself begin or end with a space.
    const names = [...new Set([typed, ...spellingsOf(text)])];
    const readsAll = may(actor, 'read');
    const [workspaces, events, deliveries, endpoints, refusals] = await Promise.all([
      this.settings.workspaces(text, LIMIT),
      readsAll ? this.events(names) : [],
      readsAll ? this.deliveries(names) : [],
      readsAll ? this.endpoints(text, names) : [],
      readsAll ? this.refusals(names) : [],
    ]);
    const found = { workspaces, events, deliveries, endpoints, refusals };
    const more = KINDS.filter((kind) => found[kind].splice(MOST_SHOWN).length > 0);
    return { ...found, more };
  }

  private async events(names: string[]): Promise<FoundEvent[]> {
    const lists = await Promise.all([
      this.eventQueries.listNamed({ ids: names }, LIMIT),
      this.eventQueries.listNamed({ references: names }, LIMIT),
    ]);
    const newest = [...new Map(lists.flat().map((event) => [event.acceptance, event])).values()]
      .sort((a, b) => (a.acceptance < b.acceptance ? 1 : -1))
      .slice(0, LIMIT);
    const shown = await this.allEvents.withOwners(newest);
    return shown.map(([view, owner]) => ({ ...ownerView(owner), ...view }));
  }

  private async deliveries(names: string[]): Promise<FoundDelivery[]> {
    const found = await this.deliveryQueries.listNamed(names, LIMIT);
    const endpoints = await this.summaries(found.map(({ delivery }) => delivery.endpoint));
    return found.flatMap(({ delivery, state }) => {
      const endpoint = endpoints.get(delivery.endpoint);
      if (!endpoint) return [];
      return {
        workspace: endpoint.workspace,
        workspace_name: endpoint.workspace_name,
        id: deliveryId(delivery),
        endpoint_id: endpoint.id,
        event_id: delivery.eventId,
        message_id: delivery.messageId ?? delivery.eventId,
        event_type: delivery.eventType,
        state,
        created_at: isoTime(timeOf(delivery.stamp)),
      };
    });
  }

  private async endpoints(text: string, ids: string[]): Promise<EndpointSummary[]> {
    const uids = await this.settings.endpoints(text, ids, LIMIT);
    const summaries = await this.summaries(uids);
    return uids.flatMap((uid) => summaries.get(uid) ?? []);
  }

  private async refusals(names: string[]): Promise<RefusalView[]> {
    return (await this.refusalQueries.list({ named: names }, LIMIT)).map(refusalView);
  }

  private async summaries(uids: EndpointUid[]): Promise<Map<EndpointUid, EndpointSummary>> {
    const endpoints = uids.length ? await this.database.fork().find(Endpoint, { uid: uids }) : [];
    const owners = await workspacesByUid(
      this.database,
      endpoints.map(({ workspaceUid }) => workspaceUid),
    );
    return new Map(
      endpoints.flatMap((endpoint) => {
        const owner = owners.get(endpoint.workspaceUid);
        return owner ? [[endpoint.uid, endpointSummary(endpoint, owner)]] : [];
      }),
    );
  }
}
