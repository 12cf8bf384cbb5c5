import type { FastifyRequest } from 'fastify';
import getRawBody, { type RawBodyError } from 'raw-body';
import { MARGIN_BYTES, Refusal, tooLarge } from '@hookjet/payload';

/**
 * Reads a request's bytes, whatever its content type, so `curl -d` works as it is. This goes around
 * Fastify's parser, which binds an async resource to each request at a tenth of an event's cost.
 */
export async function readBody(
  { raw }: FastifyRequest,
  kind: 'event' | 'batch',
  maxBytes: number,
): Promise<Buffer | Refusal> {
  const { headers } = raw;
  const length = headers['content-length'];
  // Without these, Fastify sees no body to parse.
  headers['content-type'] = headers['content-length'] = headers['transfer-encoding'] = undefined;
  try {
    return await getRawBody(raw, { length, limit: maxBytes + MARGIN_BYTES });
  } catch (error) {
    // The rest is read and dropped: closing on a producer that is still sending would hide our answer.
    raw.resume();
    const { status, message } = error as RawBodyError;
    return status === 413
      ? tooLarge(kind, maxBytes)
      : new Refusal('MALFORMED_JSON', `The request could not be read: ${message}`);
  }
}
