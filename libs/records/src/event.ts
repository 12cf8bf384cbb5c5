import {
  blobAt,
  decodeFrame,
  encodeFrame,
  encodeToSend,
  FIRST_VERSION,
  type FrameParts,
  requireShape,
  UnreadableRecord,
  versionOf,
} from './frame';
import { type EndpointUid, type Stamp, timeOf, type WorkspaceUid } from './ids';
import { eventOf, type StoredEvent, storedEventOf } from './stored-event';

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
  /** Its workspace's catalog marked the type so when it was accepted. */
  readonly explicit?: true;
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

type StoredRecord =
  { kind: 'events'; events: StoredEvent[] } | Extract<EventsRecord, { kind: 'marker' }>;

function framed(accepted: readonly AcceptedEvent[]): [head: object, blobs: Buffer[]] {
  const blobs: Buffer[] = [];
  const keep = (blob: Buffer): number => blobs.push(blob) - 1;
  const events = accepted.map((event) => storedEventOf(event, keep));
  return [{ kind: 'events', events }, blobs];
}

export const encodeEventsRecord = (record: EventsRecord): Buffer =>
  record.kind === 'marker' ? encodeFrame(record) : encodeFrame(...framed(record.events));

export const encodeEventsToSend = (events: readonly AcceptedEvent[]): FrameParts =>
  encodeToSend(...framed(events));

export function decodeEventsRecord(frame: Buffer): EventsRecord {
  const { head: record, blobs } = decodeFrame<StoredRecord | { kind: 'blank' }>(frame);
  if (record.kind === 'blank') return { kind: 'events', events: [] };
  if (record.kind === 'marker') {
    requireShape(Number.isInteger(record.workspace) && Number.isInteger(record.revision), 'marker');
    return record;
  }
  if (record.kind !== 'events') throw new UnreadableRecord('the record is of an unknown kind');
  requireShape(Array.isArray(record.events), 'list of events');
  const events = record.events.map((stored) => eventOf(stored, blobs));
  if (versionOf(frame) !== FIRST_VERSION) return { kind: 'events', events };
  const marked = events.map((event) => ({
    ...event,
    head: { ...event.head, fromFirstFormat: true },
  }));
  return { kind: 'events', events: marked };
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
