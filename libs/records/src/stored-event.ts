import type { AcceptedEvent, EventHead } from './event';
import { blobAt, isAbsentOrListOf, isObject, isText, requireShape } from './frame';
import type { Stamp, WorkspaceUid } from './ids';

// Payloads are given by their index among the frame's blobs.

/** True if it is the id. */
type StoredKey = string | true;

interface NamedFields {
  head: EventHead;
  key?: StoredKey;
  data: number;
  workspaceData?: number;
  recipients?: [userId: string, data?: number][];
}

/** An event that has nothing more is stored by position, which halves the cost of parsing it. */
type PlainEvent = [
  workspace: WorkspaceUid,
  acceptance: Stamp,
  id: string,
  type: string,
  occurredAt: number,
  data: number,
  key: StoredKey | null | undefined,
  producerKeyId: string | null | undefined,
  reference: string | null | undefined,
];

export type StoredEvent = NamedFields | PlainEvent;

const IN_PLAIN_HEAD: ReadonlySet<string> = new Set<keyof EventHead>([
  'workspace',
  'acceptance',
  'id',
  'type',
  'occurredAt',
  'producerKeyId',
  'reference',
]);

function isPlain({ head, workspaceData, recipients }: AcceptedEvent): boolean {
  for (const name in head) {
    if (head[name as keyof EventHead] !== undefined && !IN_PLAIN_HEAD.has(name)) return false;
  }
  return !workspaceData && recipients.length === 0;
}

export function storedEventOf(event: AcceptedEvent, keep: (blob: Buffer) => number): StoredEvent {
  const { head, workspaceData, recipients } = event;
  const key = event.key === head.id || event.key;
  const data = keep(event.data);
  if (isPlain(event)) {
    const { workspace, acceptance, id, type, occurredAt, producerKeyId, reference } = head;
    return [workspace, acceptance, id, type, occurredAt, data, key, producerKeyId, reference];
  }
  return {
    head,
    key,
    data,
    workspaceData: workspaceData && keep(workspaceData),
    recipients: recipients.length
      ? recipients.map((each) => (each.data ? [each.userId, keep(each.data)] : [each.userId]))
      : undefined,
  };
}

function namedFieldsOf(plain: PlainEvent): NamedFields {
  const [workspace, acceptance, id, type, occurredAt, data, key, producerKeyId, reference] = plain;
  const head = {
    workspace,
    acceptance,
    id,
    type,
    occurredAt,
    reference: reference ?? undefined,
    producerKeyId: producerKeyId ?? undefined,
  };
  return { head, key: key ?? undefined, data };
}

const isRecipient = (stored: unknown): boolean => Array.isArray(stored) && isText(stored[0]);

function isEvent({ head, recipients }: NamedFields): boolean {
  return (
    isObject(head) &&
    Number.isInteger(head.workspace) &&
    isText(head.acceptance) &&
    isText(head.id) &&
    isText(head.type) &&
    isAbsentOrListOf(recipients, isRecipient)
  );
}

const optionalBlobAt = (blobs: readonly Buffer[], index: number | undefined): Buffer | undefined =>
  index === undefined ? undefined : blobAt(blobs, index);

export function eventOf(stored: StoredEvent, blobs: readonly Buffer[]): AcceptedEvent {
  const fields = Array.isArray(stored) ? namedFieldsOf(stored) : stored;
  requireShape(isObject(fields) && isEvent(fields), 'event');
  const { head, key, data, workspaceData, recipients = [] } = fields;
  return {
    head,
    key: key === true ? head.id : key,
    data: blobAt(blobs, data),
    workspaceData: optionalBlobAt(blobs, workspaceData),
    recipients: recipients.map(([userId, index]) => ({
      userId,
      data: optionalBlobAt(blobs, index),
    })),
  };
}
