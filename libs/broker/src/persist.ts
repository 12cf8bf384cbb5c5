import { setTimeout as sleep } from 'node:timers/promises';
import { kindOf } from '@hookjet/errors';

/** An outage can end at any moment. Anything else is likely to last until someone steps in. */
const OUTAGE_PAUSE_MS = { first: 50, longest: 1000 };
const FAULT_PAUSE_MS = { first: 1000, longest: 30_000 };

/** How long to wait after the latest of `failures` errors in a row. */
export function pauseAfter(error: unknown, failures: number): number {
  const { first, longest } = kindOf(error) === 'outage' ? OUTAGE_PAUSE_MS : FAULT_PAUSE_MS;
  return Math.min(first * 2 ** (failures - 1), longest);
}

/** Repeats `action` until it succeeds. Rejects only once `signal` has aborted. */
export async function persist<Result>(
  action: () => Promise<Result>,
  signal: AbortSignal,
  onFailure?: (error: unknown) => void,
): Promise<Result> {
  for (let failures = 1; ; failures++) {
    signal.throwIfAborted();
    try {
      return await action();
    } catch (error) {
      onFailure?.(error);
      await sleep(pauseAfter(error, failures), undefined, { signal });
    }
  }
}
