import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { BadData, NewerRecord } from '@hookjet/errors';

/**
 * Every stream message is one frame: a version byte, a JSON head, then blobs that are never parsed.
 * The head and each blob are preceded by their length as a 32-bit big-endian number. Every
 * version keeps this framing, which is what tells a later release's record from damage.
 */
export const FORMAT_VERSION = 2;
/** It had no deflated heads, and its packs had every body whole. */
export const FIRST_VERSION = 1;

const LENGTH_BYTES = 4;

/** Stands in for a head that is deflated into the first blob. */
const DEFLATED = '{"deflated":true}';
const DEFLATED_BYTES = Buffer.from(DEFLATED);
/** A shorter head has too little repetition to be worth it. */
const DEFLATE_FROM = 512;
/** No broker takes a larger message, so no head was ever this long. */
const MAX_HEAD_BYTES = 64 * 1024 * 1024;

export class UnreadableRecord extends BadData {}

export interface Frame<Head> {
  readonly head: Head;
  readonly blobs: readonly Buffer[];
}

export function encodeFrame(head: object, blobs: readonly Buffer[] = []): Buffer {
  return frameOf(JSON.stringify(head), blobs);
}

/** For a record that is kept for long. Its head repeats itself so much that it shrinks to a fifth. */
export function encodeDeflatedFrame(head: object, blobs: readonly Buffer[] = []): Buffer {
  const json = JSON.stringify(head);
  if (json.length < DEFLATE_FROM) return frameOf(json, blobs);
  return frameOf(DEFLATED, [deflateRawSync(json, { level: 1 }), ...blobs]);
}

function frameOf(json: string, blobs: readonly Buffer[]): Buffer {
  const headBytes = Buffer.byteLength(json);
  let size = 1 + LENGTH_BYTES + headBytes;
  for (const blob of blobs) size += LENGTH_BYTES + blob.length;

  const frame = Buffer.allocUnsafe(size);
  frame[0] = FORMAT_VERSION;
  let offset = frame.writeUInt32BE(headBytes, 1);
  offset += frame.write(json, offset);
  for (const blob of blobs) {
    offset = frame.writeUInt32BE(blob.length, offset);
    frame.set(blob, offset);
    offset += blob.length;
  }
  return frame;
}

/** A frame whose blobs have not been copied into it. The broker is sent the parts one after another. */
export type FrameParts = readonly Buffer[];

/** A smaller buffer is cheaper to copy than to handle on its own. */
export const UNCOPIED_FROM_BYTES = 16 * 1024;

export const sizeOf = (parts: FrameParts): number =>
  parts.reduce((sum, { length }) => sum + length, 0);

/** For a frame that is about to be sent. It is in one part unless it has a large blob. */
export function encodeToSend(head: object, blobs: readonly Buffer[]): FrameParts {
  const hasLarge = blobs.some(({ length }) => length >= UNCOPIED_FROM_BYTES);
  return hasLarge ? encodeFrameParts(head, blobs) : [encodeFrame(head, blobs)];
}

export function encodeFrameParts(head: object, blobs: readonly Buffer[]): FrameParts {
  const parts = [encodeFrame(head)];
  for (const blob of blobs) {
    const length = Buffer.allocUnsafe(LENGTH_BYTES);
    length.writeUInt32BE(blob.length);
    parts.push(length, blob);
  }
  return parts;
}

/** Where the part whose length stands at `offset` ends. */
function endOfPart(frame: Buffer, offset: number): number {
  const start = offset + LENGTH_BYTES;
  return start > frame.length ? Infinity : start + frame.readUInt32BE(offset);
}

/** It allocates nothing, since a run of zeros reads as millions of empty parts. */
function lengthsAddUp(frame: Buffer): boolean {
  let offset = endOfPart(frame, 1);
  while (offset < frame.length) offset = endOfPart(frame, offset);
  return offset === frame.length;
}

function parseHead(part: Buffer, isDeflated: boolean): unknown {
  let head: unknown;
  try {
    const json = isDeflated ? inflateRawSync(part, { maxOutputLength: MAX_HEAD_BYTES }) : part;
    head = JSON.parse(json.toString());
  } catch (cause) {
    throw new UnreadableRecord('the head of the record is not JSON', { cause });
  }
  requireShape(typeof head === 'object' && head !== null, 'head');
  return head;
}

export const versionOf = (frame: Buffer): number => frame[0] ?? 0;

/** The blobs share memory with `frame`. */
export function decodeFrame<Head>(frame: Buffer): Frame<Head> {
  const version = versionOf(frame);
  const isWhole = lengthsAddUp(frame);
  if (version > FORMAT_VERSION && isWhole) {
    throw new NewerRecord(`format version ${version} is from a later release`);
  }
  if (version < FIRST_VERSION || version > FORMAT_VERSION) {
    throw new UnreadableRecord('it does not begin as a record of any format version');
  }
  if (!isWhole) throw new UnreadableRecord('the record is cut short');
  let offset = 1;
  const nextPart = (): Buffer =>
    frame.subarray(offset + LENGTH_BYTES, (offset = endOfPart(frame, offset)));
  const first = nextPart();
  const isDeflated = first.equals(DEFLATED_BYTES);
  const head = parseHead(isDeflated ? nextPart() : first, isDeflated);
  const blobs: Buffer[] = [];
  while (offset < frame.length) blobs.push(nextPart());
  return { head: head as Head, blobs };
}

export function blobAt(blobs: readonly Buffer[], index: number): Buffer {
  const blob = Number.isInteger(index) && blobs[index];
  if (!blob) throw new UnreadableRecord('the record lacks a part that its head names');
  return blob;
}

// A head is checked as far as its readers walk it. Any TypeError after that is a fault of ours.

export const isObject = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isText = (value: unknown): boolean => typeof value === 'string';

export const isListOf = (value: unknown, test: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every(test);

export const isAbsentOrListOf = (value: unknown, test: (item: unknown) => boolean): boolean =>
  value === undefined || isListOf(value, test);

export function requireShape(holds: boolean, part: string): void {
  if (!holds) throw new UnreadableRecord(`the record has no valid ${part}`);
}
