import { type Appended, EventAppender } from '@hookjet/broker';
import { differenceBetween, Refusal, shortened } from '@hookjet/payload';
import { type AcceptedEvent, newStamp } from '@hookjet/records';
import { Tracing } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Turn } from '../http';
import type { Call } from './call';
import type { CheckedEvent } from './checker';
import type { Result } from './result';
import { Tally } from './tally';

type Draft = CheckedEvent['draft'];

/** A checked event, with all that its way in decides. */
export interface Offer extends CheckedEvent {
  readonly id: string;
  /** By default, now. */
  readonly occurredAt: number | undefined;
  /** Tells a repeat, if the event has no key of its own: its place in a request, or its origin. */
  readonly fallbackKey: string | undefined;
  /** In place of the call's. */
  readonly traceparent?: string;
}

/** What the event itself gives to detect a repeat by. No id has a dot, so kinds of key never meet. */
const ownKeyOf = ({ id, idempotencyKey }: Draft): string | undefined =>
  id ?? (idempotencyKey && `key.${idempotencyKey}`);

/** For an event whose key an `earlier` one has had. */
function resultOfRepeat(earlier: AcceptedEvent, event: AcceptedEvent, draft: Draft): Result {
  const field = differenceBetween(earlier, event);
  if (!field) return { id: earlier.head.id, duplicate: true };
  const id = draft.id ?? (draft.cloudEventId && shortened(draft.cloudEventId));
  const location = id ? 'id' : 'idempotency_key';
  const message = `"${id ?? draft.idempotencyKey}" was used for an event that differs in ${field}; each event, and each retraction, needs its own`;
  return new Refusal('EVENT_ID_CONFLICT', `${location}: ${message}`, [{ location, message }]);
}

/** Stores events that have passed their checks. */
@Injectable()
export class Acceptor {
  constructor(
    private readonly appender: EventAppender,
    private readonly tracing: Tracing,
    private readonly tally: Tally,
  ) {}

  /**
   * A result for each, and a workspace's are stored in their order. In a run, which is one workspace's,
   * no event is stored unless all before it are. It never rejects.
   */
  async accept(call: Call, offers: readonly Offer[], { isRun = false } = {}): Promise<Result[]> {
    const turn = new Turn();
    const events: AcceptedEvent[] = [];
    const results = new Array<Result>(offers.length);
    const onOutcome = (index: number, outcome: Appended): void => {
      const [offer, event] = [offers[index] as Offer, events[index] as AcceptedEvent];
      try {
        results[index] = this.resultOf(offer, event, outcome);
      } catch (error) {
        results[index] = this.tally.explain(error);
      }
    };
    try {
      for (const offer of offers) {
        // Never before the first, so that single events keep the order in which they came.
        if (events.length > 0 && turn.isOver) await turn.next();
        events.push(this.recordOf(call, offer));
      }
    } catch (error) {
      return results.fill(this.tally.explain(error));
    }
    await this.appender.append({ events, isRun, onOutcome });
    return results;
  }

  private resultOf({ id, draft }: Offer, event: AcceptedEvent, outcome: Appended): Result {
    if (outcome.kind === 'stored') return { id, duplicate: false };
    if (outcome.kind === 'failed') return this.tally.explain(outcome.error);
    const { earlier = event } = outcome;
    // A message that is known by its origin repeats itself, even if a new map makes more of it.
    if (!ownKeyOf(draft)) return { id: earlier.head.id, duplicate: true };
    return resultOfRepeat(earlier, event, draft);
  }

  private recordOf(call: Call, offer: Offer): AcceptedEvent {
    const { draft, workspace, id, occurredAt } = offer;
    const now = Date.now();
    const parent = draft.traceparent ?? offer.traceparent ?? call.traceparent;
    const traceparent = this.tracing.enabled
      ? this.tracing.record('hookjet.accept', parent, call.startedAt, now, {
          'hookjet.workspace': workspace.id,
          'hookjet.event.id': id,
          'hookjet.event.type': draft.type,
          'hookjet.transport': call.transport,
        })
      : undefined;
    return {
      head: {
        workspace: workspace.uid,
        acceptance: newStamp(now),
        id,
        type: draft.type,
        occurredAt: occurredAt ?? now,
        reference: draft.reference,
        producerKeyId: call.producer.keyId,
        source: call.producer.source,
        audience: draft.audience,
        explicit: workspace.profile.eventTypes?.get(draft.type)?.explicit || undefined,
        collapseKey: draft.collapseKey,
        retract: draft.retract || undefined,
        removeRecipients: draft.removeRecipients,
        traceparent,
      },
      key: ownKeyOf(draft) ?? offer.fallbackKey,
      data: draft.data,
      workspaceData: draft.workspaceData,
      recipients: draft.recipients,
    };
  }
}
