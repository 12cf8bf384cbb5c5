import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 1000;

/** Repeats `action` until it succeeds. Rejects only once `signal` has aborted. */
export async function persist<Result>(
  action: () => Promise<Result>,
  signal: AbortSignal,
  onFailure?: (error: unknown) => void,
): Promise<Result> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    signal.throwIfAborted();
    try {
      return await action();
    } catch (error) {
      onFailure?.(error);
      await sleep(pause);
    }
  }
}
