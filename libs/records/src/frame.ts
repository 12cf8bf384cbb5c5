import { BadData, NewerRecord } from '@hookjet/errors';

/**
 * Every stream message is one frame: a version byte, a JSON head, then blobs that are never parsed.
 * The head and each blob are preceded by their length as a 32-bit big-endian number. Every
 * version keeps this framing, which is what tells a later release's record from damage.
 */
export const FORMAT_VERSION = 1;

const LENGTH_BYTES = 4;

export class UnreadableRecord extends BadData {}

export interface Frame<Head> {
  readonly head: Head;
  readonly blobs: readonly Buffer[];
}

export function encodeFrame(head: object, blobs: readonly Buffer[] = []): Buffer {
  const json = JSON.stringify(head);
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

/** Nothing if the lengths do not add up. */
function partsOf(frame: Buffer): Buffer[] | undefined {
  const parts: Buffer[] = [];
  for (let offset = 1; offset < frame.length;) {
    const start = offset + LENGTH_BYTES;
    offset = start > frame.length ? Infinity : start + frame.readUInt32BE(offset);
    if (offset > frame.length) return undefined;
    parts.push(frame.subarray(start, offset));
  }
  return parts;
}

function parseHead(json: Buffer | undefined): unknown {
  try {
    return JSON.parse(String(json));
  } catch (cause) {
    throw new UnreadableRecord('the head of the record is not JSON', { cause });
  }
}

export const versionOf = (frame: Buffer): number => frame[0] ?? 0;

/** The blobs share memory with `frame`. */
export function decodeFrame<Head>(frame: Buffer): Frame<Head> {
  const version = versionOf(frame);
  const parts = partsOf(frame);
  if (version > FORMAT_VERSION && parts?.length) {
    throw new NewerRecord(`format version ${version} is from a later release`);
  }
  if (version !== FORMAT_VERSION) {
    throw new UnreadableRecord('it does not begin as a record of any format version');
  }
  if (!parts) throw new UnreadableRecord('the record is cut short');
  const head = parseHead(parts[0]);
  if (typeof head !== 'object' || head === null)
    throw new UnreadableRecord('the record has no valid head');
  return { head: head as Head, blobs: parts.slice(1) };
}

export function blobAt(blobs: readonly Buffer[], index: number): Buffer {
  const blob = Number.isInteger(index) && blobs[index];
  if (!blob) throw new UnreadableRecord('the record lacks a part that its head names');
  return blob;
}
