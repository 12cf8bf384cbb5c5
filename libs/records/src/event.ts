import { blobAt, decodeFrame, encodeFrame, UnreadableRecord } from './frame';
import { type EndpointUid, type Stamp, timeOf, type WorkspaceUid } from './ids';
import { isAbsentOrListOf, isListOf, isObject, isText, requireShape } from './shape';

export interface Recipient {
  readonly userId: string;
  /** A JSON object, as the producer wrote it. */
  readonly data?: Buffer;
}

export interface EventHead {
  readonly workspace: WorkspaceUid;
  /** Unlike `id`, which a producer may send again later, this never repeats. */
  readonly acceptance: Stamp;
  readonly id: string;
  readonly type: string;
  readonly occurredAt: number;
  readonly reference?: string;
  readonly collapseKey?: string;
  readonly retract?: boolean;
  readonly removeRecipients?: readonly string[];
  readonly traceparent?: string;
  /** It was set aside. This is where it first stood in EVENTS, and who is still to get it. */
  readonly again?: { readonly sequence: number; readonly endpoints?: readonly EndpointUid[] };
}

export interface AcceptedEvent {
  readonly head: EventHead;
  /** A JSON object, as the producer wrote it; `{}` in a retraction that has none. */
  readonly data: Buffer;
  readonly workspaceData?: Buffer;
  readonly recipients: readonly Recipient[];
}

/** What EVENTS holds. A marker orders a change of settings with the events around it. */
export type EventsRecord =
  | { readonly kind: 'events'; readonly events: readonly AcceptedEvent[] }
  | { readonly kind: 'marker'; readonly workspace: WorkspaceUid; readonly revision: number };

/** Where and when a marker was stored. */
export interface Position {
  readonly sequence: number;
  readonly time: number;
}

const CLOCK_SKEW_MS = 1000;

/** The sequence decides. The time only guards against a stream that has started again from 1. */
export function precedes(sequence: number, acceptance: Stamp, marker: Position): boolean {
  return sequence < marker.sequence && timeOf(acceptance) <= marker.time + CLOCK_SKEW_MS;
}

/** Payloads are given by their index among the frame's blobs. */
interface StoredEvent {
  head: EventHead;
  data: number;
  workspaceData?: number;
  recipients?: [userId: string, data?: number][];
}

type StoredRecord =
  { kind: 'events'; events: StoredEvent[] } | Extract<EventsRecord, { kind: 'marker' }>;

export function encodeEventsRecord(record: EventsRecord): Buffer {
  if (record.kind === 'marker') return encodeFrame(record);
  const blobs: Buffer[] = [];
  const keep = (blob: Buffer): number => blobs.push(blob) - 1;
  const events = record.events.map(({ head, data, workspaceData, recipients }): StoredEvent => ({
    head,
    data: keep(data),
    workspaceData: workspaceData && keep(workspaceData),
    recipients: recipients.length
      ? recipients.map((each) => (each.data ? [each.userId, keep(each.data)] : [each.userId]))
      : undefined,
  }));
  return encodeFrame({ kind: 'events', events }, blobs);
}

const isRecipient = (stored: unknown): boolean => Array.isArray(stored) && isText(stored[0]);

function isEvent({ head, recipients }: StoredEvent): boolean {
  return (
    isObject(head) &&
    Number.isInteger(head.workspace) &&
    isText(head.acceptance) &&
    isText(head.id) &&
    isText(head.type) &&
    isAbsentOrListOf(recipients, isRecipient)
  );
}

export function decodeEventsRecord(frame: Buffer): EventsRecord {
  const { head: record, blobs } = decodeFrame<StoredRecord>(frame);
  if (record.kind === 'marker') {
    requireShape(Number.isInteger(record.workspace) && Number.isInteger(record.revision), 'marker');
    return record;
  }
  if (record.kind !== 'events') throw new UnreadableRecord('the record is of an unknown kind');
  requireShape(isListOf(record.events, isObject), 'list of events');
  const optional = (index?: number): Buffer | undefined =>
    index === undefined ? undefined : blobAt(blobs, index);
  const events = record.events.map((stored): AcceptedEvent => {
    requireShape(isEvent(stored), 'event');
    return {
      head: stored.head,
      data: blobAt(blobs, stored.data),
      workspaceData: optional(stored.workspaceData),
      recipients: (stored.recipients ?? []).map(([userId, data]) => ({
        userId,
        data: optional(data),
      })),
    };
  });
  return { kind: 'events', events };
}
