import { STATUS_CODES } from 'node:http';
import type { AnswerOf, Schemas } from './api';
import type { Failure } from './error';
import type { Receipt } from './event';
import { type Answer, retryAfterIn } from './exchange';
import { isTransient } from './retries';

export type BatchAnswer = AnswerOf<'POST /v1/events/batch'>;

/** What one try of one event came to. */
export type Outcome = { readonly body: Receipt } | Failure;

/**
 * The refusals of which a batch tells everything. The others have `errors` only when they go alone,
 * and a schema may refuse an event for the time that its neighbours took.
 */
const STATUSES: Readonly<Record<string, number>> = {
  PAYLOAD_TOO_LARGE: 413,
  RATE_LIMITED: 429,
  INTERNAL_ERROR: 500,
  BROKER_FULL: 503,
  BROKER_UNAVAILABLE: 503,
  DATABASE_UNAVAILABLE: 503,
};

/** What the API asks for in an outage. A batch's `Retry-After` may be a neighbour's longer wait. */
const OUTAGE_WAIT_MS = 2000;

function failureOf(
  { code, detail, retry_after: seconds = 0 }: Schemas['EventRefusal']['error'],
  batchWait: number,
): Failure | undefined {
  const status = STATUSES[code];
  if (status === undefined) return undefined;
  const problem = { type: 'about:blank', title: STATUS_CODES[status], status, code, detail };
  const retryAfter = status === 503 ? Math.min(batchWait, OUTAGE_WAIT_MS) : seconds * 1000;
  return { code, detail, status, problem, retryAfter };
}

/**
 * What each of a batch's events would have met alone, with a gap where only sending it alone can
 * tell. Undefined if the batch was refused for being that batch.
 */
export function outcomesOf(
  answer: Answer<BatchAnswer>,
  count: number,
): (Outcome | undefined)[] | undefined {
  const isAccepted = 'body' in answer;
  // An outage that lets no event through has the results in its problem, if they differ.
  const results = isAccepted ? answer.body.results : answer.problem?.results;
  if (Array.isArray(results) && results.length === count) {
    const wait = isAccepted ? retryAfterIn(answer.headers) : answer.retryAfter;
    return (results as BatchAnswer['results']).map((result) => {
      if (typeof result !== 'object' || result === null) return undefined;
      return 'error' in result ? result.error && failureOf(result.error, wait) : { body: result };
    });
  }
  const concernsAll = !isAccepted && (isTransient(answer) || answer.status === 401);
  return concernsAll ? Array<Failure>(count).fill(answer) : undefined;
}
