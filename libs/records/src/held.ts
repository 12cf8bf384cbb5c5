import { type AcceptedEvent, decodeEventsRecord, encodeEventsRecord } from './event';
import { blobAt, decodeFrame, encodeFrame, UnreadableRecord, versionOf } from './frame';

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
