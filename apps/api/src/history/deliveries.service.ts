import {
  CatchUp,
  Counts,
  DeliveryQueries,
  type DeliverySearch,
  EventStates,
  type LoggedDelivery,
  type Period,
  type Target,
} from '@hookjet/delivery-log';
import { type DeliveryState, type EndpointUid, isForRecipientsOnly } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { type Caller, may } from '../access';
import { decodeCursor, type Page, type PageQuery, Problem, toPage } from '../http';
import { mayReadPersonal } from '../management';
import { BackOffs } from './back-offs';
import {
  attemptView,
  type DeliveryDetail,
  type DeliveryView,
  deliveryView,
  type ShownDelivery,
} from './delivery-views';
import { spellingsOf, stampInCursor } from './list-query';
import { Visibility, type VisibleEndpoints } from './visibility';
import { WithdrawnEvents } from './withdrawn-events';

export interface DeliveryFilter extends Period {
  readonly endpointId?: string;
  readonly eventId?: string;
  /** A name or a pattern. */
  readonly eventType?: string;
  /** Any id that a customer may have seen, a reference, an event type or a pattern. */
  readonly search?: string;
  /** At least one. */
  readonly states?: readonly DeliveryState[];
}

const isWaiting = ({ state }: LoggedDelivery): boolean => state === 'pending' || state === 'failed';

function searchFor(
  visible: VisibleEndpoints,
  { endpointId, search, ...filter }: DeliveryFilter,
): DeliverySearch {
  const bounds = {
    ...filter,
    workspace: visible.workspace.uid,
    endpoints: visible.confine(endpointId),
  };
  const text = search?.trim();
  if (!text) return bounds;
  const names = spellingsOf(text);
  const endpoints = names.flatMap((name) => visible.confine(name) ?? []);
  return { ...bounds, anyOf: { names, endpoints } };
}

/** The delivery log as one caller may see it, newest first. */
@Injectable()
export class DeliveriesService {
  constructor(
    private readonly queries: DeliveryQueries,
    private readonly counts: Counts,
    private readonly visibility: Visibility,
    private readonly catchUp: CatchUp,
    private readonly backOffs: BackOffs,
    private readonly withdrawn: WithdrawnEvents,
    private readonly eventStates: EventStates,
  ) {}

  async list(
    caller: Caller,
    filter: DeliveryFilter,
    paging: PageQuery,
  ): Promise<Page<DeliveryView>> {
    const cursor = decodeCursor(paging.cursor, ['string', 'number']);
    const after = cursor && { stamp: stampInCursor(cursor[0]), endpoint: cursor[1] as EndpointUid };
    const visible = await this.visibility.of(caller);
    const found = await this.queries.list(
      { ...searchFor(visible, filter), after },
      paging.limit + 1,
    );
    const page = toPage(found, paging.limit, ({ delivery }) => [delivery.stamp, delivery.endpoint]);
    return { ...page, data: await this.views(visible, page.data) };
  }

  /** For contracts that number their pages, from 1. It has one endpoint's, within its retention. */
  async listNumbered(
    caller: Caller,
    { endpointId, states }: Pick<DeliveryFilter, 'states'> & { endpointId: string },
    { page, perPage }: { page: number; perPage: number },
  ): Promise<{ data: DeliveryView[]; total: number }> {
    const visible = await this.visibility.of(caller);
    const { workspace, endpoint } = visible.target(endpointId);
    const since = new Date(Date.now() - endpoint.profile.logRetention);
    const search = searchFor(visible, { endpointId, since, states });
    const total = await this.counts.total(workspace.uid, endpoint.uid, { since, states });
    const skip = (page - 1) * perPage;
    const found = skip < total ? await this.queries.list(search, perPage, skip) : [];
    return { data: await this.views(visible, found), total };
  }

  /** The newest delivery of that event to that endpoint. */
  async ofEvent(caller: Caller, endpointId: string, eventId: string): Promise<DeliveryView> {
    const newest = async (): Promise<DeliveryView | undefined> =>
      (await this.list(caller, { endpointId, eventId }, { limit: 1 })).data[0];
    // A receiver learns an event's id a moment before the log does.
    const found =
      (await newest()) ??
      (await this.catchUp.beforeDeciding(caller.workspace.uid, { whole: true }).then(newest));
    if (!found) throw Problem.notFound('delivery');
    return found;
  }

  async detail(caller: Caller, id: string): Promise<DeliveryDetail> {
    const { stored, endpoint, workspace } = await this.find(caller, id);
    const backOffEnd = isWaiting(stored) ? await this.backOffs.endOf(workspace.uid, endpoint) : 0;
    const paused = await this.queries.pausedEndpoints(workspace.uid, [endpoint.uid]);
    const withheld =
      !may(caller, 'read_content') ||
      (isForRecipientsOnly(stored.delivery) && !mayReadPersonal(caller, endpoint));
    const isHidden = withheld || (stored.withdrawn && !(await this.wasReceived(stored)));
    const body = isHidden ? undefined : await this.queries.body(stored.delivery);
    return {
      ...deliveryView(stored, endpoint, paused.size > 0, backOffEnd),
      body: body?.toString() ?? null,
      withheld,
      // A reply may quote the body.
      attempts: stored.attempts.map((attempt) =>
        attemptView(isHidden ? { ...attempt, responseExcerpt: undefined } : attempt),
      ),
    };
  }

  async find(caller: Caller, id: string): Promise<Target & { stored: ShownDelivery }> {
    const visible = await this.visibility.of(caller);
    const stored = await this.queries.find(visible.workspace.uid, id);
    const endpoint = stored && visible.byUid(stored.delivery.endpoint);
    if (!stored || !endpoint) throw Problem.notFound('delivery');
    const { workspace } = visible;
    const withdrawn = (await this.withdrawn.among(workspace, [stored.delivery])).size > 0;
    return { stored: { ...stored, withdrawn }, endpoint, workspace };
  }

  /** Leaves out the deliveries of a deleted endpoint that are still being erased. */
  async views(
    visible: VisibleEndpoints,
    found: readonly LoggedDelivery[],
  ): Promise<DeliveryView[]> {
    const waiting = found.filter(isWaiting);
    const uids = [...new Set(waiting.map(({ delivery }) => delivery.endpoint))];
    const paused = uids.length
      ? await this.queries.pausedEndpoints(visible.workspace.uid, uids)
      : new Set();
    const backOffEnds = new Map<EndpointUid, number>();
    await Promise.all(
      uids.map(async (uid) => {
        const endpoint = visible.byUid(uid);
        if (endpoint)
          backOffEnds.set(uid, await this.backOffs.endOf(visible.workspace.uid, endpoint));
      }),
    );
    const withdrawn = await this.withdrawn.among(
      visible.workspace,
      found.map(({ delivery }) => delivery),
    );
    return found.flatMap((logged) => {
      const stored = { ...logged, withdrawn: withdrawn.has(logged.delivery.acceptance) };
      const endpoint = visible.byUid(stored.delivery.endpoint);
      if (!endpoint) return [];
      return [
        deliveryView(stored, endpoint, paused.has(endpoint.uid), backOffEnds.get(endpoint.uid)),
      ];
    });
  }

  /** Whether its event has reached its endpoint, by this delivery or another. */
  private async wasReceived({ state, delivery }: LoggedDelivery): Promise<boolean> {
    return state === 'succeeded' || (await this.eventStates.besides(delivery)) === 'succeeded';
  }
}
