import type { IncomingHttpHeaders } from 'node:http';
import {
  type BatchLimits,
  type EventDraft,
  invalid,
  readBinaryEvent,
  readEvent,
  readStructuredEvent,
  type Refusal,
  splitBatch,
  splitStructuredBatch,
  type UnreadEvent,
} from '@hookjet/payload';

/** What a request's body holds, and how to read it. */
export type Format =
  | { readonly kind: 'event'; read(body: Buffer, limits: BatchLimits): EventDraft | Refusal }
  | { readonly kind: 'batch'; read(body: Buffer, limits: BatchLimits): UnreadEvent[] | Refusal };

const CLOUDEVENTS = /^application\/cloudevents([^\s;]*)/i;

const PLAIN: Format = { kind: 'event', read: readEvent };
const PLAIN_BATCH: Format = { kind: 'batch', read: splitBatch };
const STRUCTURED_BATCH: Format = { kind: 'batch', read: splitStructuredBatch };
/** By what follows `application/cloudevents`. */
const STRUCTURED = new Map<string, Format>([
  ['+json', { kind: 'event', read: readStructuredEvent }],
  ['-batch+json', STRUCTURED_BATCH],
]);

const NOT_JSON = invalid([
  {
    location: 'Content-Type',
    message: 'must be application/cloudevents+json or application/cloudevents-batch+json',
  },
]);
const UNKNOWN: Format = { kind: 'event', read: () => NOT_JSON };

function structuredFormatOf({
  'content-type': type = '',
}: IncomingHttpHeaders): Format | undefined {
  const suffix = CLOUDEVENTS.exec(type)?.[1];
  return suffix === undefined ? undefined : (STRUCTURED.get(suffix.toLowerCase()) ?? UNKNOWN);
}

/** Any of these will do, so that the lack of another is refused by its name. */
const isBinary = (headers: IncomingHttpHeaders): boolean =>
  (headers['ce-specversion'] ?? headers['ce-id'] ?? headers['ce-type']) !== undefined;

/** At `/v1/events`. A structured event may repeat its attributes as headers. */
export function formatOfEvent(headers: IncomingHttpHeaders): Format {
  const structured = structuredFormatOf(headers);
  if (structured || !isBinary(headers)) return structured ?? PLAIN;
  // The route takes `Content-Type` away before the body is read.
  const sent = { ...headers };
  return { kind: 'event', read: (body, limits) => readBinaryEvent(sent, body, limits) };
}

/** At `/v1/events/batch`. */
export const formatOfBatch = (headers: IncomingHttpHeaders): Format =>
  structuredFormatOf(headers) === STRUCTURED_BATCH ? STRUCTURED_BATCH : PLAIN_BATCH;
