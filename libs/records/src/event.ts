import {
  blobAt,
  decodeFrame,
  encodeFrame,
  FIRST_VERSION,
  isAbsentOrListOf,
  isListOf,
  isObject,
  isText,
  requireShape,
  UnreadableRecord,
  versionOf,
} from './frame';
import { type EndpointUid, type Stamp, timeOf, type WorkspaceUid } from './ids';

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
  /** Absent if the operator key published it, or a source. */
  readonly producerKeyId?: string;
  /** The name of the source that it was read from. */
  readonly source?: string;
  /** Absent for `all`. */
  readonly audience?: 'recipients';
  readonly collapseKey?: string;
  readonly retract?: boolean;
  readonly removeRecipients?: readonly string[];
  readonly traceparent?: string;
  /** It was set aside. This is where it first stood in EVENTS, and who is still to get it. */
  readonly again?: { readonly sequence: number; readonly endpoints?: readonly EndpointUid[] };
  /** It was stored in format 1. The log copies those only in the background, so their bodies are kept whole. */
  readonly fromFirstFormat?: boolean;
}

export interface AcceptedEvent extends Content {
  readonly head: EventHead;
  /** What a repeat of it is known by, within its workspace. */
  readonly key?: string;
}

/** What the producer wrote. */
export interface Content {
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
  /** True if it is the id. */
  key?: string | true;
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
  const events = record.events.map(
    ({ head, key, data, workspaceData, recipients }): StoredEvent => ({
      head,
      key: key === head.id || key,
      data: keep(data),
      workspaceData: workspaceData && keep(workspaceData),
      recipients: recipients.length
        ? recipients.map((each) => (each.data ? [each.userId, keep(each.data)] : [each.userId]))
        : undefined,
    }),
  );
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
  const { head: record, blobs } = decodeFrame<StoredRecord | { kind: 'blank' }>(frame);
  if (record.kind === 'blank') return { kind: 'events', events: [] };
  if (record.kind === 'marker') {
    requireShape(Number.isInteger(record.workspace) && Number.isInteger(record.revision), 'marker');
    return record;
  }
  if (record.kind !== 'events') throw new UnreadableRecord('the record is of an unknown kind');
  requireShape(isListOf(record.events, isObject), 'list of events');
  const optional = (index?: number): Buffer | undefined =>
    index === undefined ? undefined : blobAt(blobs, index);
  const fromFirstFormat = versionOf(frame) === FIRST_VERSION;
  const events = record.events.map((stored): AcceptedEvent => {
    requireShape(isEvent(stored), 'event');
    return {
      head: fromFirstFormat ? { ...stored.head, fromFirstFormat } : stored.head,
      key: stored.key === true ? stored.head.id : stored.key,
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

export type EventOutcome =
  'held' | 'collapsed' | 'retracted' | 'routed' | 'set_aside' | 'erased' | 'withdrawn';

/** What fan-out decided about an event. Any outcome replaces `held`, and any but `held` replaces `set_aside`. */
export interface Decision {
  readonly workspace: WorkspaceUid;
  readonly acceptance: Stamp;
  readonly id: string;
  readonly type: string;
  readonly occurredAt: number;
  readonly reference?: string;
  readonly producerKeyId?: string;
  readonly source?: string;
  readonly audience?: EventHead['audience'];
  readonly recipients?: readonly string[];
  readonly outcome: EventOutcome;
  /** The id of the event that it went out as. */
  readonly collapsedInto?: string;
  /** Why it was set aside. */
  readonly reason?: string;
  /** Endpoints that would have got it, had their filter let it through. */
  readonly filtered?: readonly EndpointUid[];
}

/** What HELD holds: an event inside its collapse window. */
export interface HeldEvent {
  readonly event: AcceptedEvent;
  /** Where it stood in EVENTS: its message's sequence, and its index in that message. */
  readonly place: readonly [sequence: number, index: number];
  /** When the window of its group closes. */
  readonly dueAt: number;
}

export function encodeHeld({ event, place, dueAt }: HeldEvent): Buffer {
  return encodeFrame({ place, dueAt }, [encodeEventsRecord({ kind: 'events', events: [event] })]);
}

export function decodeHeld(frame: Buffer): HeldEvent {
  const { head, blobs } = decodeFrame<Omit<HeldEvent, 'event'>>(frame);
  const inner = blobAt(blobs, 0);
  // One release wrote both frames, so a later version inside is damage.
  if (versionOf(inner) > versionOf(frame)) throw new UnreadableRecord('no event is held in it');
  const record = decodeEventsRecord(inner);
  const event = record.kind === 'events' ? record.events[0] : undefined;
  if (!event || !Array.isArray(head.place)) throw new UnreadableRecord('no event is held in it');
  return { ...head, event };
}
