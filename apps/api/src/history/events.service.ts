import {
  DeliveryQueries,
  type EventFilter,
  EventQueries,
  type StoredEvent,
} from '@hookjet/delivery-log';
import type { EndpointSnapshot } from '@hookjet/directory';
import { mergeObjects } from '@hookjet/payload';
import { isExplicitFor, subscribes } from '@hookjet/policy';
import { type Stamp, timeOf } from '@hookjet/records';
import { RefusalQueries } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { type Caller, may } from '../access';
import { decodeCursor, mapPage, type Page, type PageQuery, Problem, toPage } from '../http';
import { refusalId } from '../refusals';
import { DeliveriesService } from './deliveries.service';
import { type EventDetailView, type EventView, eventView, type NoDelivery } from './event-views';
import { stampInCursor } from './list-query';
import { Visibility } from './visibility';
import { WithdrawnEvents } from './withdrawn-events';

/** Of one event's deliveries to endpoints that it was not first routed to. */
const MOST_REPLAYS = 1000;

/** By elimination: recording a reason for every endpoint would cost more than the deliveries. */
function whyNot(event: StoredEvent, endpoint: EndpointSnapshot, isTest: boolean): NoDelivery {
  const acceptedAt = timeOf(event.acceptance);
  if (event.outcome !== 'routed') return 'not_routed';
  if (isTest) return 'test_event';
  if (endpoint.created.time >= acceptedAt) return 'created_later';
  if (endpoint.scope === 'user' && !event.recipients?.includes(endpoint.userId ?? '')) {
    return 'not_a_recipient';
  }
  if (endpoint.scope === 'workspace' && event.audience === 'recipients') return 'recipients_only';
  if (event.filtered?.includes(endpoint.uid)) return 'filtered';
  return Date.now() - acceptedAt > endpoint.profile.logRetention ? 'expired' : 'not_subscribed';
}

const needsName = (endpoint: EndpointSnapshot, type: string): boolean =>
  subscribes(endpoint.eventTypes, type) &&
  !endpoint.eventTypes.includes(type) &&
  isExplicitFor(endpoint, type);

const showsData = ({ outcome, audience, erased }: StoredEvent): boolean =>
  !['withdrawn', 'retracted', 'erased'].includes(outcome) && !erased && audience !== 'recipients';

@Injectable()
export class EventsService {
  constructor(
    private readonly events: EventQueries,
    private readonly queries: DeliveryQueries,
    private readonly deliveries: DeliveriesService,
    private readonly visibility: Visibility,
    private readonly refusals: RefusalQueries,
    private readonly withdrawn: WithdrawnEvents,
  ) {}

  async list(caller: Caller, filter: EventFilter, paging: PageQuery): Promise<Page<EventView>> {
    const cursor = decodeCursor(paging.cursor, ['string']);
    const found = await this.read(
      caller,
      filter,
      paging.limit + 1,
      cursor && stampInCursor(cursor[0]),
    );
    return mapPage(
      toPage(found, paging.limit, (event) => [event.acceptance]),
      (event) => eventView(event, caller),
    );
  }

  /**
   * An id can come again once the idempotency window has passed: this is its latest event. It gives
   * an `EventDetailView` as JSON text, since parsing the data could round its numbers.
   */
  async detail(caller: Caller, id: string): Promise<Buffer> {
    const [event] = await this.read(caller, { id }, 1);
    if (!event) throw await this.absenceOf(caller, id);
    const visible = await this.visibility.of(caller);
    const { uid: workspace, endpoints } = visible.workspace;
    const since = new Date(timeOf(event.acceptance));
    const until = new Date(since.getTime() + 1);
    const found = await this.queries.list({ workspace, eventId: id, since, until }, endpoints.size);
    // An endpoint with no first delivery may have had the event replayed. Its latest one stands.
    const routedTo = new Set(found.map(({ delivery }) => delivery.endpoint));
    const others = [...endpoints.keys()].filter((uid) => !routedTo.has(uid));
    const later = await this.queries.list(
      { workspace, eventId: id, since: until, endpoints: others },
      MOST_REPLAYS,
    );
    const replays = later.filter(({ delivery }) => delivery.acceptance === event.acceptance);
    const views = await this.deliveries.views(visible, [...found, ...replays.reverse()]);
    const byEndpoint = new Map(views.map((view) => [view.endpoint_id, view]));
    const isTest = views.some((view) => view.test);
    const view: Omit<EventDetailView, 'data'> = {
      ...eventView(event, caller),
      endpoints: [...endpoints.values()]
        .sort((a, b) => a.created.time - b.created.time || a.uid - b.uid)
        .map((endpoint) => {
          const delivery = byEndpoint.get(endpoint.id) ?? null;
          const reason = delivery ? null : whyNot(event, endpoint, isTest);
          const needs_name = reason === 'not_subscribed' && needsName(endpoint, event.type);
          return { endpoint_id: endpoint.id, delivery, reason, needs_name };
        }),
    };
    const isShown = showsData(event) && may(caller, 'read_content');
    const data = isShown ? await this.events.data(workspace, event.acceptance) : undefined;
    return mergeObjects(
      Buffer.from(JSON.stringify(view)),
      Buffer.from(`{"data":${data?.toString() ?? null}}`),
    );
  }

  /** Support's next question is why. Customers are not shown their provider's refusals. */
  private async absenceOf({ operator, workspace }: Caller, id: string): Promise<Problem> {
    const [refusal] = operator
      ? await this.refusals.list({ workspace: workspace.id, event_id: id }, 1)
      : [];
    if (!refusal) return Problem.notFound('event');
    const facts = { refusal_id: refusalId(refusal) };
    const detail = `The log has no such event, but one was refused as ${refusal.code}: see /v1/refusals/${facts.refusal_id}`;
    return new Problem(404, 'EVENT_NOT_FOUND', detail, { facts });
  }

  private async read(
    caller: Caller,
    filter: EventFilter,
    limit: number,
    after?: Stamp,
  ): Promise<StoredEvent[]> {
    return this.withdrawn.marked(
      await this.events.list(caller.workspace.uid, filter, limit, after),
    );
  }
}
