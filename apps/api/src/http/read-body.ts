import { PassThrough, type Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import getRawBody, { type RawBodyError } from 'raw-body';
import { SMALL_BYTES, TOO_MANY_UPLOADS, type Uploads } from './uploads';

/** Why a request's body was not read. */
export interface Unread {
  readonly reason: 'too large' | 'no room' | 'unreadable';
  readonly detail: string;
}

const NO_ROOM = new Error(TOO_MANY_UPLOADS);

/** A copy of the request's stream that can be ended without closing the connection. */
function withinCap({ request, raw }: FastifyReply, uploads: Uploads, size: number): Readable {
  const body = request.raw.pipe(new PassThrough());
  const upload = uploads.watch(
    body,
    () => size,
    () => body.destroy(NO_ROOM),
  );
  body.once('end', () => upload.complete());
  raw.once('close', () => {
    upload.release();
    body.destroy(body.readableEnded ? undefined : new Error('the connection was closed'));
  });
  return body.on('error', () => undefined);
}

/** Reads a request's bytes, whatever its content type, so `curl -d` works as it is. */
export async function readBody(
  reply: FastifyReply,
  limit: number,
  uploads: Uploads,
): Promise<Buffer | Unread> {
  const { raw } = reply.request;
  const { 'content-length': length, 'content-encoding': encoding = 'identity' } = raw.headers;
  const size = Number(length ?? (raw.headers['transfer-encoding'] ? limit : 0));
  if (size > 0 && encoding.toLowerCase() !== 'identity') {
    return { reason: 'unreadable', detail: 'Content-Encoding is not supported: send it plain' };
  }
  const isCapped = size > SMALL_BYTES && size <= limit && !raw.destroyed;
  try {
    return await getRawBody(isCapped ? withinCap(reply, uploads, size) : raw, { length, limit });
  } catch (error) {
    // The rest is read and dropped: closing on a client that is still sending would hide our answer.
    raw.unpipe().resume();
    const { status, message } = error as RawBodyError;
    if (error === NO_ROOM) return { reason: 'no room', detail: message };
    return status === 413
      ? { reason: 'too large', detail: `The body is over the limit of ${limit} bytes` }
      : { reason: 'unreadable', detail: `The request could not be read: ${message}` };
  }
}
