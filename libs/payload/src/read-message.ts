import { draftOf, type EventDraft, type EventLimits } from './draft';
import { readPayload } from './json';
import { Refusal, tooLarge } from './refusal';

/** An event whose fields come apart, as in protobuf. An empty field is an absent one. */
export interface EventMessage {
  readonly workspace?: string;
  readonly type?: string;
  readonly id?: string;
  readonly idempotency_key?: string;
  readonly reference?: string;
  readonly occurred_at?: string;
  readonly data?: Buffer;
  readonly recipients?: readonly { readonly user_id?: string; readonly data?: Buffer }[];
  readonly audience?: string;
  readonly remove_recipients?: readonly string[];
  readonly workspace_data?: Buffer;
  readonly collapse_key?: string;
  readonly retract?: boolean;
}

const present = <Value extends { length: number }>(value?: Value): Value | undefined =>
  value?.length ? value : undefined;

/** The event's fields, with each payload replaced by what `convert` makes of it. */
function fieldsOf(
  message: EventMessage,
  convert: (bytes: Buffer, location: string, levelsAbove: number) => unknown,
): Record<string, unknown> {
  const payload = (bytes: Buffer | undefined, location: string, levelsAbove: number): unknown =>
    bytes?.length ? convert(bytes, location, levelsAbove) : undefined;
  return {
    workspace: present(message.workspace),
    type: present(message.type),
    id: present(message.id),
    idempotency_key: present(message.idempotency_key),
    reference: present(message.reference),
    occurred_at: present(message.occurred_at),
    data: payload(message.data, 'data', 1),
    recipients: present(message.recipients)?.map(({ user_id, data }, index) => ({
      user_id: present(user_id),
      data: payload(data, `recipients.${index}.data`, 3),
    })),
    audience: present(message.audience),
    remove_recipients: present(message.remove_recipients),
    workspace_data: payload(message.workspace_data, 'workspace_data', 1),
    collapse_key: present(message.collapse_key),
    retract: message.retract || undefined,
  };
}

/** The size of the same event as compact JSON, so that one limit means the same everywhere. */
function sizeAsJson(message: EventMessage): number {
  let payloadBytes = 0;
  const outline = fieldsOf(message, (bytes) => {
    payloadBytes += bytes.length - 1;
    return 0;
  });
  return Buffer.byteLength(JSON.stringify(outline)) + payloadBytes;
}

function draftOfMessage(message: EventMessage, limits: EventLimits): EventDraft | Refusal {
  const size = sizeAsJson(message);
  if (size > limits.maxEventBytes) return tooLarge('event', limits.maxEventBytes);

  const payloads = new Map<string, Buffer>();
  let refusal: Refusal | undefined;
  let depth = 1;
  const fields = fieldsOf(message, (bytes, location, levelsAbove) => {
    const payload = refusal ?? readPayload(bytes, location);
    if (payload instanceof Refusal) return (refusal = payload);
    depth = Math.max(depth, levelsAbove + payload.depth);
    payloads.set(location, payload.bytes);
    return payload.value;
  });
  if (refusal) return refusal;
  const recipients = message.recipients ?? [];
  return draftOf(
    {
      fields,
      size,
      depth,
      data: payloads.get('data'),
      workspaceData: payloads.get('workspace_data'),
      recipientData: recipients.map((_, index) => payloads.get(`recipients.${index}.data`)),
    },
    limits,
  );
}

export function readMessage(message: EventMessage, limits: EventLimits): EventDraft | Refusal {
  const reading = draftOfMessage(message, limits);
  if (!(reading instanceof Refusal)) return reading;
  const { workspace, type, id, reference } = message;
  return reading.naming({
    workspace: present(workspace),
    type: present(type),
    id: present(id),
    reference: present(reference),
  });
}
