/**
 * Every stream message is one frame: a version byte, a JSON head, then blobs that are never parsed.
 * The head and each blob are preceded by their length as a 32-bit big-endian number.
 */
export const FORMAT_VERSION = 1;

const LENGTH_BYTES = 4;

export class UnreadableRecord extends Error {}

export interface Frame<Head> {
  readonly head: Head;
  readonly blobs: readonly Buffer[];
}

export function encodeFrame(head: unknown, blobs: readonly Buffer[] = []): Buffer {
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

/** The blobs share memory with `frame`. */
export function decodeFrame<Head>(frame: Buffer): Frame<Head> {
  if (frame[0] !== FORMAT_VERSION) {
    throw new UnreadableRecord(`format version ${frame[0]} is not known to this release`);
  }
  const parts: Buffer[] = [];
  for (let offset = 1; offset < frame.length;) {
    const start = offset + LENGTH_BYTES;
    offset = start > frame.length ? Infinity : start + frame.readUInt32BE(offset);
    if (offset > frame.length) throw new UnreadableRecord('the record is cut short');
    parts.push(frame.subarray(start, offset));
  }
  try {
    return { head: JSON.parse(String(parts[0])) as Head, blobs: parts.slice(1) };
  } catch (cause) {
    throw new UnreadableRecord('the head of the record is not JSON', { cause });
  }
}

export function blobAt(blobs: readonly Buffer[], index: number): Buffer {
  const blob = blobs[index];
  if (!blob) throw new UnreadableRecord(`the record has no part ${index}`);
  return blob;
}
