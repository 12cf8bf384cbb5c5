import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AnswerOf } from './api';
import type { HookjetEvent, Receipt, Result } from './event';
import { type Answer, HookjetError, isTransient, post } from './exchange';

export interface ClientOptions {
  /** Where the API is served, such as `http://127.0.0.1:8470`. */
  readonly url: string;
  /** A producer key, or the operator key. */
  readonly key: string;
  /** Milliseconds after which no new try starts; 60,000 by default. Keep it inside the idempotency window. */
  readonly retryFor?: number;
  /** Milliseconds that one try may take; 15,000 by default. */
  readonly timeout?: number;
  /** Makes the id of an event that has none; a UUID by default. */
  readonly newId?: () => string;
}

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 5000;

const PASSING = ['BROKER_FULL', 'BROKER_UNAVAILABLE', 'DATABASE_UNAVAILABLE', 'RATE_LIMITED'];

const failedForNow = (result: Result): boolean =>
  'error' in result && PASSING.includes(result.error.code);

/** Publishes over REST. Each event has an id before its first try, so no retry can send it twice. */
export class HookjetClient {
  readonly #base: URL;
  readonly #headers: Headers;
  readonly #retryFor: number;
  readonly #timeout: number;
  readonly #newId: () => string;

  constructor({
    url,
    key,
    retryFor = 60_000,
    timeout = 15_000,
    newId = randomUUID,
  }: ClientOptions) {
    this.#base = new URL(url.endsWith('/') ? url : `${url}/`);
    this.#headers = new Headers({
      authorization: `Bearer ${key}`,
      'content-type': 'application/json',
    });
    this.#retryFor = retryFor;
    this.#timeout = timeout;
    this.#newId = newId;
  }

  /** Resolves once the event is stored. Rejects with a HookjetError. */
  async publish<Data extends object>(event: HookjetEvent<Data>): Promise<Receipt> {
    const id = event.id ?? this.#newId();
    const body = JSON.stringify({ ...event, id });
    const waitForRetry = this.#startRetries();
    for (;;) {
      const answer = await this.#post<AnswerOf<'POST /v1/events'>>('v1/events', body);
      if ('body' in answer) return answer.body;
      if (!isTransient(answer.failure) || !(await waitForRetry(answer.retryAfter))) {
        throw new HookjetError(answer.failure, [id]);
      }
    }
  }

  /**
   * One result for each event, in order. Events that could not be stored for now are sent again.
   * Rejects with a HookjetError only if the batch as a whole was never answered with results.
   */
  async publishBatch<Data extends object>(
    events: readonly HookjetEvent<Data>[],
  ): Promise<Result[]> {
    let waiting = events.map((event, place) => {
      const id = event.id ?? this.#newId();
      return { place, id, json: JSON.stringify({ ...event, id }) };
    });
    const results: Result[] = [];
    const waitForRetry = this.#startRetries();
    while (waiting.length > 0) {
      const body = `{"events":[${waiting.map(({ json }) => json).join(',')}]}`;
      const answer = await this.#post<AnswerOf<'POST /v1/events/batch'>>('v1/events/batch', body);
      if ('body' in answer) {
        waiting = waiting.filter(({ place, id }, index) => {
          const result = { ...answer.body.results[index], id } as Result;
          results[place] = result;
          return failedForNow(result);
        });
        if (waiting.length > 0 && !(await waitForRetry(answer.retryAfter))) break;
      } else if (!isTransient(answer.failure) || !(await waitForRetry(answer.retryAfter))) {
        if (results.length > 0) break;
        throw new HookjetError(
          answer.failure,
          waiting.map(({ id }) => id),
        );
      }
    }
    return results;
  }

  #post<Body>(path: string, body: string): Promise<Answer<Body>> {
    const signal = AbortSignal.timeout(this.#timeout);
    return post(new URL(path, this.#base), { headers: this.#headers, body, signal });
  }

  /** The function waits until the next try may start, or says that the time for tries is over. */
  #startRetries(): (retryAfter: number) => Promise<boolean> {
    const deadline = Date.now() + this.#retryFor;
    let backoff = FIRST_DELAY_MS;
    return async (retryAfter) => {
      // Jitter comes on top, so that producers told the same wait do not all return at once.
      const delay = Math.max(retryAfter, backoff / 2) + (Math.random() * backoff) / 2;
      backoff = Math.min(backoff * 2, LONGEST_DELAY_MS);
      if (Date.now() + delay > deadline) return false;
      await sleep(delay);
      return true;
    };
  }
}
