import { setTimeout as sleep } from 'node:timers/promises';
import type { Failure } from './error';
import type { Result } from './event';

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 5000;

const PASSING = ['BROKER_FULL', 'BROKER_UNAVAILABLE', 'DATABASE_UNAVAILABLE', 'RATE_LIMITED'];

export const failedForNow = (result: Result): boolean =>
  'error' in result && PASSING.includes(result.error.code);

export function isTransient({ status, code }: Failure): boolean {
  // A 503, but only a change of the server's settings ends it.
  if (code === 'WEBHOOK_DELIVERY_UNCONFIGURED') return false;
  if (code === 'IDEMPOTENCY_KEY_IN_USE') return true;
  return status === undefined || status === 408 || status === 429 || status >= 500;
}

/** The waits between the tries of one call. */
export class Backoff {
  readonly #deadline: number;
  readonly #signal?: AbortSignal;
  #step = FIRST_DELAY_MS;

  constructor(retryFor: number, signal?: AbortSignal) {
    this.#deadline = Date.now() + retryFor;
    this.#signal = signal;
  }

  /** Waits until the next try may start, or says at once that the time for tries is over. */
  async wait(retryAfter: number): Promise<boolean> {
    // Jitter comes on top, so that callers told the same wait do not all return at once.
    const delay = Math.max(retryAfter, this.#step / 2) + (Math.random() * this.#step) / 2;
    this.#step = Math.min(this.#step * 2, LONGEST_DELAY_MS);
    if (Date.now() + delay > this.#deadline) return false;
    const signal = this.#signal;
    await sleep(delay, undefined, { signal }).catch(() => signal?.throwIfAborted());
    return true;
  }
}
