import { decodeFrame, encodeFrame } from './frame';
import type { Position } from './event';

/**
 * A record in EVENTS or FACTS that says nothing, unless it `standsFor` a message that scrubbing has
 * removed. Its blob is then what is left of that message, for a reader that never saw it.
 */
export interface Blank {
  readonly kind: 'blank';
  readonly standsFor?: Position;
}

export interface StandIn {
  /** Where and when the message was first stored. */
  readonly origin: Position;
  readonly record: Buffer;
}

/** Every blank's head begins like this, so no other record need be decoded to tell. */
const START = Buffer.from('{"kind":"blank"');
const HEAD_OFFSET = 5;

export const isBlank = (frame: Buffer): boolean =>
  START.equals(frame.subarray(HEAD_OFFSET, HEAD_OFFSET + START.length));

export const encodeBlank = (padding = 0): Buffer =>
  encodeFrame({ kind: 'blank' } satisfies Blank, [Buffer.alloc(padding)]);

export const encodeStandIn = ({ origin, record }: StandIn): Buffer =>
  encodeFrame({ kind: 'blank', standsFor: origin } satisfies Blank, [record]);

/** Undefined for any other record, readable or not. */
export function standInOf(frame: Buffer): StandIn | undefined {
  if (!isBlank(frame)) return undefined;
  try {
    const { head, blobs } = decodeFrame<Blank>(frame);
    return head.standsFor && blobs[0] && { origin: head.standsFor, record: blobs[0] };
  } catch {
    return undefined;
  }
}
