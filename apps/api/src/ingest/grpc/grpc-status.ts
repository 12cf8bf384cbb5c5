import { Metadata, status, type StatusObject } from '@grpc/grpc-js';
import type { HeaderReader } from '../../access';
import { type IngestCode, type Refused, retryAfterOf } from '../result';

const GRPC_STATUS: Readonly<Record<IngestCode, status>> = {
  MALFORMED_JSON: status.INVALID_ARGUMENT,
  VALIDATION_ERROR: status.INVALID_ARGUMENT,
  UNAUTHORIZED: status.UNAUTHENTICATED,
  ROLE_REQUIRED: status.PERMISSION_DENIED,
  WORKSPACE_NOT_FOUND: status.NOT_FOUND,
  EVENT_ID_CONFLICT: status.ALREADY_EXISTS,
  IDEMPOTENCY_KEY_REUSED: status.ALREADY_EXISTS,
  // What gRPC itself answers to a message that is too large.
  PAYLOAD_TOO_LARGE: status.RESOURCE_EXHAUSTED,
  RATE_LIMITED: status.RESOURCE_EXHAUSTED,
  INTERNAL_ERROR: status.INTERNAL,
  BROKER_FULL: status.UNAVAILABLE,
  BROKER_UNAVAILABLE: status.UNAVAILABLE,
  DATABASE_UNAVAILABLE: status.UNAVAILABLE,
  TOO_MANY_UPLOADS: status.UNAVAILABLE,
};

/** Details travel percent-encoded in a trailer, and many clients allow trailers only 8 KB. */
const MAX_DETAIL_LENGTH = 700;

export function statusOf(refusal: Refused): StatusObject {
  const metadata = new Metadata();
  metadata.set('hookjet-code', refusal.code);
  const wait = retryAfterOf(refusal);
  if (wait) metadata.set('retry-after', String(wait));
  // Through UTF-8 and back, since a lone surrogate cannot be percent-encoded.
  const details = Buffer.from(refusal.detail.slice(0, MAX_DETAIL_LENGTH)).toString();
  return { code: GRPC_STATUS[refusal.code], details, metadata };
}

export function headersOf(metadata: Metadata): HeaderReader {
  return (name) => metadata.get(name)[0]?.toString();
}
