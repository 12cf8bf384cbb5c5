import { Broker, SetAsideStore } from '@hookjet/broker';
import type { EndpointSnapshot, WorkspaceSnapshot } from '@hookjet/directory';
import {
  type AcceptedEvent,
  aliasFor,
  type Decision,
  type EndpointUid,
  type Job,
  type Position,
  precedes,
  timeOf,
} from '@hookjet/records';
import { Tracing } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { decide } from './decision';
import { Subscriptions } from './subscriptions';
import { type View, Views } from './views';

/** An event, where it stood in EVENTS, and its workspace as it stands now. */
export interface Routing {
  readonly event: AcceptedEvent;
  readonly sequence: number;
  readonly workspace: WorkspaceSnapshot;
}

/** Room in a message for the head of a pack with one job. */
const PACK_HEAD_BYTES = 4096;

function jobFor(
  routing: Routing,
  endpoint: EndpointSnapshot,
  view: View,
  wasOff: boolean,
  traceparent?: string,
): Job {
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
    body: view.body(),
    cancelled: wasOff || !endpoint.active || endpoint.blockedBy !== null || undefined,
    traceparent,
  };
}

@Injectable()
export class Router {
  constructor(
    private readonly broker: Broker,
    private readonly setAside: SetAsideStore,
    private readonly tracing: Tracing,
  ) {}

  /**
   * Yields a job for each endpoint that should get the event, then the decision. It is lazy, since
   * one event's bodies may add up to more than fits in memory.
   */
  *route(routing: Routing): Generator<Job | Decision> {
    const { event, sequence, workspace } = routing;
    const { type } = event.head;
    const traceparent = this.tracing.enabled ? this.trace(routing) : undefined;
    const views = new Views(event, workspace);
    let filtered: EndpointUid[] | undefined;
    let reason: string | undefined;

    for (const match of Subscriptions.of(workspace).match(type, event.recipients)) {
      const { endpoint } = match;
      if (this.cameBefore(routing, endpoint.created)) continue;
      try {
        const view = views.for(match);
        if (!view.passes(endpoint)) {
          (filtered ??= []).push(endpoint.uid);
        } else if (view.body().length > this.broker.maxMessageBytes - PACK_HEAD_BYTES) {
          reason = 'a body is larger than the broker can store';
        } else {
          const wasOff = this.cameBefore(routing, endpoint.enabled);
          yield jobFor(routing, endpoint, view, wasOff, traceparent);
        }
      } catch (error) {
        reason = String(error);
      }
    }
    if (reason) this.setAside.note('events', sequence, reason);
    yield decide(event, { outcome: reason ? 'set_aside' : 'routed', reason, filtered });
  }

  /** A marker that was lost with earlier streams comes before everything in these. */
  private cameBefore({ event, sequence }: Routing, marker: Position): boolean {
    return (
      marker.time >= this.broker.streamsCreatedAt &&
      precedes(sequence, event.head.acceptance, marker)
    );
  }

  private trace({ event: { head }, workspace }: Routing): string | undefined {
    const now = Date.now();
    return this.tracing.record('hookjet.fanout', head.traceparent, timeOf(head.acceptance), now, {
      'hookjet.workspace': workspace.id,
      'hookjet.event.id': head.id,
      'hookjet.event.type': head.type,
    });
  }
}
