import type { Connection } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { Acceptance, EndpointSnapshot, WorkspaceSnapshot } from '@hookjet/directory';
import { BadData } from '@hookjet/errors';
import {
  type AcceptedEvent,
  aliasFor,
  type Decision,
  type EndpointUid,
  timeOf,
} from '@hookjet/records';
import { fitsInPack, type Match, Subscriptions, type View, Views } from '@hookjet/routing';
import { costOf } from '@hookjet/shares';
import type { Faults, Tracing } from '@hookjet/telemetry';
import type { RoutingSettings } from '../ports';
import type { Mark, RoutedDelivery, Step } from './steps';

/** An event, where it stood in EVENTS, and its workspace as it stood then. */
export interface Routing {
  readonly event: AcceptedEvent;
  readonly sequence: number;
  readonly workspace: WorkspaceSnapshot;
  /** Its recipients were gathered from several events. */
  readonly isCollapsed?: boolean;
}

/** One that was set aside keeps the place that it first had among changes of settings. */
export const acceptanceOf = ({ head }: AcceptedEvent, sequence: number): Acceptance => ({
  sequence: head.again?.sequence ?? sequence,
  stamp: head.acceptance,
});

function deliveryFor(
  routing: Routing,
  endpoint: EndpointSnapshot,
  view: View,
  wasOff: boolean,
  traceparent?: string,
): RoutedDelivery {
  const { body, kept } = view.render();
  const { workspace, acceptance, id, type } = routing.event.head;
  return {
    delivery: {
      stamp: acceptance,
      endpoint: endpoint.uid,
      alias: endpoint.profile.integerDeliveryIds ? aliasFor(acceptance, endpoint.uid) : undefined,
      workspace,
      acceptance,
      eventId: id,
      eventType: type,
      messageId: view.messageId,
      bodyKey: view.bodyKey,
    },
    progress: { attempt: 1, runStartedAt: timeOf(acceptance), step: 0 },
    revision: routing.workspace.revision,
    body,
    kept,
    cancelled: wasOff || !endpoint.active || endpoint.blockedBy !== null || undefined,
    traceparent,
  };
}

const isBeyond = ({ number, endpoint }: Match, mark: Mark): boolean =>
  number > mark.recipient || (number === mark.recipient && endpoint.uid > mark.endpoint);

/** Many filters that are each quick add up, so there is a pause after the last stretch too. */
function* inSteps(filter: Generator<void, boolean>): Generator<'pause', boolean> {
  for (;;) {
    const { done, value } = filter.next();
    yield 'pause';
    if (done) return value;
  }
}

export type Verdict = Pick<Decision, 'outcome' | 'collapsedInto' | 'reason' | 'filtered'>;

export function decide({ head, recipients }: AcceptedEvent, verdict: Verdict): Decision {
  return {
    workspace: head.workspace,
    acceptance: head.acceptance,
    id: head.id,
    type: head.type,
    occurredAt: head.occurredAt,
    reference: head.reference,
    producerKeyId: head.producerKeyId,
    source: head.source,
    audience: head.audience,
    recipients: recipients.length > 0 ? recipients.map(({ userId }) => userId) : undefined,
    outcome: verdict.outcome,
    collapsedInto: verdict.collapsedInto,
    reason: verdict.reason,
    filtered: verdict.filtered,
  };
}

interface Dependencies {
  readonly clock: Clock;
  readonly connection: Connection;
  readonly earlier: RoutingSettings['earlier'];
  readonly faults: Pick<Faults, 'report'>;
  readonly tracing: Pick<Tracing, 'enabled' | 'record'>;
}

/** Says which endpoints get an event, and with what body. It writes nothing. */
export class Router {
  constructor(private readonly uses: Dependencies) {}

  /**
   * Yields a delivery for each endpoint beyond `mark` that should get the event, then the decision.
   * It moves the mark past each delivery that has been taken.
   */
  *route(routing: Routing, mark: Mark): Generator<Step> {
    const { earlier, faults, tracing } = this.uses;
    const { event, sequence, workspace } = routing;
    const { type, audience, explicit = false, again } = event.head;
    const traceparent = tracing.enabled ? this.trace(routing) : undefined;
    const views = new Views(event, workspace, routing.isCollapsed);
    const accepted = acceptanceOf(event, sequence);
    const only = again?.endpoints && new Set(again.endpoints);
    let filtered: EndpointUid[] | undefined;
    let failure = undefined as { error: unknown; endpoints: EndpointUid[] } | undefined;
    const fail = ({ uid }: EndpointSnapshot, error: unknown): void => {
      if (only?.has(uid) ?? true) (failure ??= { error, endpoints: [] }).endpoints.push(uid);
    };

    // Filters come first. If turns ended between the deliveries, each pack would have the body again.
    const passed: Match[] = [];
    const matches = Subscriptions.of(workspace).match(type, event.recipients, audience, explicit);
    for (const match of matches) {
      const { endpoint } = match;
      const { filter, uid } = endpoint;
      if (earlier.cameBefore(accepted, endpoint.created)) continue;
      try {
        if (filter !== null && !(yield* inSteps(views.for(match).passes(endpoint, filter)))) {
          (filtered ??= []).push(uid);
        } else if (only?.has(uid) ?? true) {
          passed.push(match);
        }
      } catch (error) {
        fail(endpoint, error);
      }
    }

    yield passed.length * costOf(event.data.length);
    for (const match of passed) {
      const { endpoint } = match;
      try {
        const view = views.for(match);
        this.requireFit(view.render().body);
        // What an earlier owner sent is gone through all the same, for the decision's sake.
        if (!isBeyond(match, mark)) {
          yield 'pause';
          continue;
        }
        const wasOff = earlier.cameBefore(accepted, endpoint.enabled);
        yield deliveryFor(routing, endpoint, view, wasOff, traceparent);
        mark.recipient = match.number;
        mark.endpoint = endpoint.uid;
      } catch (error) {
        fail(endpoint, error);
      }
    }
    if (!failure) {
      yield decide(event, { outcome: 'routed', filtered });
      return;
    }

    const { error, endpoints } = failure;
    faults.report(error, 'an event could not be routed', { event: event.head.id });
    const head = { ...event.head, again: { sequence: accepted.sequence, endpoints } };
    yield { event: { ...event, head }, sequence, error };
    yield decide(event, { outcome: 'set_aside', reason: String(error), filtered });
  }

  private requireFit(body: Buffer): void {
    if (fitsInPack(body, this.uses.connection.maxMessageBytes)) return;
    throw new BadData('a body is larger than the broker can store');
  }

  private trace({ event: { head }, workspace }: Routing): string | undefined {
    const { clock, tracing } = this.uses;
    const now = clock.now();
    return tracing.record('hookjet.fanout', head.traceparent, timeOf(head.acceptance), now, {
      'hookjet.workspace': workspace.id,
      'hookjet.event.id': head.id,
      'hookjet.event.type': head.type,
    });
  }
}
