import type { Route } from '@hookjet/api-types';
import { ApiError } from './api-error';
import { request, type RequestParts, wait } from './request';

/** Before each repeat of a request that got no answer. After the last, the reader is asked. */
const REPEAT_WAITS_MS = [500, 1500, 3000];

/** One change. However often it is sent, the API makes it once, and gives the same answer. */
export interface Submission {
  readonly route: Route;
  readonly parts: RequestParts;
  readonly key: string;
  /** Earlier requests under this key that got no answer. One of them may have been carried out. */
  readonly unanswered: readonly RequestParts[];
}

export type Outcome =
  | { readonly kind: 'done'; readonly answer: unknown }
  /** What was done is an earlier try, which the reader has edited since. */
  | { readonly kind: 'done-earlier'; readonly answer: unknown }
  | { readonly kind: 'answer-lost' }
  | { readonly kind: 'refused' | 'unknown'; readonly error: ApiError };

/** `crypto.randomUUID` is only for pages that came by HTTPS. */
export const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** These are refused before the key is looked up, so they say nothing of an earlier try. */
const isAtTheDoor = ({ status, code }: ApiError): boolean =>
  status === 401 || status === 429 || code === 'READ_ONLY';

async function send(
  { route, parts, key, unanswered }: Submission,
  onDoubt: () => void,
): Promise<Outcome> {
  const headers = { ...parts.headers, 'idempotency-key': key };
  for (let misses = 0; ;) {
    try {
      return { kind: 'done', answer: await request(route, { ...parts, headers }) };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.code === 'IDEMPOTENT_ANSWER_LOST') return { kind: 'answer-lost' };
      // The API has itself waited for the first request, which is still at work.
      if (error.code === 'IDEMPOTENCY_KEY_IN_USE') continue;
      if (!error.isTemporary) {
        const isInDoubt = misses + unanswered.length > 0 && isAtTheDoor(error);
        return { kind: isInDoubt ? 'unknown' : 'refused', error };
      }
      const pause = REPEAT_WAITS_MS[misses++];
      if (pause === undefined) return { kind: 'unknown', error };
      onDoubt();
      await wait(pause);
    }
  }
}

const wasAnother = (outcome: Outcome): boolean =>
  outcome.kind === 'refused' && outcome.error.code === 'IDEMPOTENCY_KEY_REUSED';

/** Sends it until its outcome is known, or the repeats are used up. */
export async function carryOut(submission: Submission, onDoubt: () => void): Promise<Outcome> {
  let outcome = await send(submission, onDoubt);
  for (const parts of submission.unanswered) {
    if (!wasAnother(outcome)) break;
    outcome = await send({ ...submission, parts }, onDoubt);
    if (outcome.kind === 'done') return { ...outcome, kind: 'done-earlier' };
  }
  return outcome;
}
