import { differenceBetween, Refusal, shortened } from '@hookjet/payload';
import { type AcceptedEvent, newStamp } from '@hookjet/records';
import { Tracing } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { Call } from './call';
import type { CheckedEvent } from './checker';
import type { Result } from './result';

type Draft = CheckedEvent['draft'];

interface Identity {
  readonly id: string;
  /** By default, now. */
  readonly occurredAt: number | undefined;
}

/** What the event itself gives to detect a repeat by. No id has a dot, so kinds of key never meet. */
export const ownKeyOf = ({ id, idempotencyKey }: Draft): string | undefined =>
  id ?? (idempotencyKey && `key.${idempotencyKey}`);

/** For an event whose key an `earlier` one has had. */
export function resultOfRepeat(earlier: AcceptedEvent, event: AcceptedEvent, draft: Draft): Result {
  const field = differenceBetween(earlier, event);
  if (!field) return { id: earlier.head.id, duplicate: true };
  const id = draft.id ?? (draft.cloudEventId && shortened(draft.cloudEventId));
  const location = id ? 'id' : 'idempotency_key';
  const message = `"${id ?? draft.idempotencyKey}" was used for an event that differs in ${field}; each event, and each retraction, needs its own`;
  return new Refusal('EVENT_ID_CONFLICT', `${location}: ${message}`, [{ location, message }]);
}

/** Makes the record of an event that is about to be stored. */
@Injectable()
export class Acceptor {
  constructor(private readonly tracing: Tracing) {}

  accept(
    call: Call,
    { draft, workspace }: CheckedEvent,
    { id, occurredAt }: Identity,
  ): AcceptedEvent {
    const now = Date.now();
    const parent = draft.traceparent ?? call.traceparent;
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
        collapseKey: draft.collapseKey,
        retract: draft.retract || undefined,
        removeRecipients: draft.removeRecipients,
        traceparent,
      },
      data: draft.data,
      workspaceData: draft.workspaceData,
      recipients: draft.recipients,
    };
  }
}
