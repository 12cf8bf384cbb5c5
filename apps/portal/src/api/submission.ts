import type { Route } from '@hookjet/api-types';
import { ApiError } from './api-error';
import { bodyOf, exchange, REPEAT_WAITS_MS, type RequestParts, wait } from './request';

/** One change. However often it is sent, the API makes it once, and gives the same answer. */
export interface Submission {
  readonly route: Route;
  readonly parts: RequestParts;
  readonly key: string;
  /** It was sent before and got no answer, so it may have been carried out. */
  readonly isDoubted?: boolean;
  /** What is still true of an answer that the API kept from an earlier try, if anything is. */
  readonly recheck?: (answer: unknown) => Promise<unknown>;
}

export type Outcome =
  | { readonly kind: 'done'; readonly answer: unknown; readonly wasEarlier: boolean }
  /** It was done, but its answer is gone, or has been overtaken by a later change. */
  | { readonly kind: 'answer-lost' | 'overtaken' }
  | { readonly kind: 'refused' | 'unknown'; readonly error: ApiError };

/** `crypto.randomUUID` is only for pages that came by HTTPS. */
export const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** These are refused before the key is looked up, so they say nothing of an earlier try. */
const isAtTheDoor = ({ status, code }: ApiError): boolean =>
  status === 401 || status === 429 || code === 'READ_ONLY';

async function send({ route, parts, key, recheck }: Submission): Promise<Outcome> {
  const headers = { ...parts.headers, 'idempotency-key': key };
  const reply = await exchange(route, { ...parts, headers });
  const answer = bodyOf(reply);
  const wasEarlier = reply.headers.has('idempotent-replayed');
  if (!wasEarlier || !recheck) return { kind: 'done', answer, wasEarlier };
  const stillTrue = await recheck(answer);
  return stillTrue ? { kind: 'done', answer: stillTrue, wasEarlier } : { kind: 'overtaken' };
}

/** Sends it until its outcome is known, or the repeats are used up. */
export async function carryOut(submission: Submission, onDoubt: () => void): Promise<Outcome> {
  for (let misses = 0; ;) {
    try {
      return await send(submission);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.code === 'IDEMPOTENT_ANSWER_LOST') return { kind: 'answer-lost' };
      // The API has itself waited for the first request, which is still at work.
      if (error.code === 'IDEMPOTENCY_KEY_IN_USE') continue;
      if (!error.isTemporary) {
        const isInDoubt = (misses > 0 || submission.isDoubted) && isAtTheDoor(error);
        return { kind: isInDoubt ? 'unknown' : 'refused', error };
      }
      const pause = REPEAT_WAITS_MS[misses++];
      if (pause === undefined) return { kind: 'unknown', error };
      onDoubt();
      await wait(pause);
    }
  }
}
