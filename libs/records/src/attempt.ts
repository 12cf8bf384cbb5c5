import type { Attempt, ErrorCode } from './delivery';
import { requireShape } from './frame';

// The first release stored an attempt as an object, in FACTS and in the log. As an array it takes a
// third of the room.

/** A header's name or value that stands here is stored as its index. Rows rely on that: only append. */
const WORDS = [
  'content-type',
  'application/json',
  'user-agent',
  'Hookjet/1.0',
  'webhook-id',
  'webhook-timestamp',
  'webhook-signature',
];
/** Stands for the id of the delivery's event. */
const EVENT_ID = -1;

export type AttemptTuple = [
  number: number,
  startedAt: number,
  durationMs: number | null | undefined,
  responseStatus: number | null | undefined,
  responseExcerpt: string | null | undefined,
  namesAndValues: (string | number)[],
  errorCode?: ErrorCode | null,
  errorDetail?: string | null,
];

function shortened(word: string, eventId: string): string | number {
  if (word === eventId) return EVENT_ID;
  const index = WORDS.indexOf(word);
  return index < 0 ? word : index;
}

const spelt = (word: string | number | undefined, eventId: string): string =>
  typeof word === 'number' ? (WORDS[word] ?? eventId) : (word ?? '');

export function tupleOfAttempt(attempt: Attempt, eventId: string): AttemptTuple {
  const { number, startedAt, durationMs, responseStatus, responseExcerpt } = attempt;
  const { requestHeaders, errorCode, errorDetail } = attempt;
  const headers: AttemptTuple[5] = [];
  for (const name in requestHeaders) {
    headers.push(shortened(name, eventId), shortened(requestHeaders[name] ?? '', eventId));
  }
  return (errorCode ?? errorDetail)
    ? [
        number,
        startedAt,
        durationMs,
        responseStatus,
        responseExcerpt,
        headers,
        errorCode,
        errorDetail,
      ]
    : [number, startedAt, durationMs, responseStatus, responseExcerpt, headers];
}

export function attemptOf(stored: AttemptTuple | Attempt, eventId: string): Attempt {
  if (!Array.isArray(stored)) return stored;
  const [number, startedAt, durationMs, status, excerpt, headers, errorCode, errorDetail] = stored;
  requireShape(Array.isArray(headers), 'attempt');
  const requestHeaders: Record<string, string> = {};
  for (let at = 0; at < headers.length; at += 2) {
    requestHeaders[spelt(headers[at], eventId)] = spelt(headers[at + 1], eventId);
  }
  return {
    number,
    startedAt,
    durationMs: durationMs ?? undefined,
    requestHeaders,
    responseStatus: status ?? undefined,
    responseExcerpt: excerpt ?? undefined,
    errorCode: errorCode ?? undefined,
    errorDetail: errorDetail ?? undefined,
  };
}
