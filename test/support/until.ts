import { setTimeout as sleep } from 'node:timers/promises';

export interface Patience {
  /** Generous, since it only matters when a test fails. */
  timeout?: number;
  interval?: number;
  /** Names the condition in the failure. */
  what?: string;
}

type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

/** Asks until the answer is truthy, and returns it. A throw counts as "not yet". */
export async function until<T>(
  ask: () => T | Promise<T>,
  { timeout = 45_000, interval = 50, what = String(ask) }: Patience = {},
): Promise<Truthy<T>> {
  const deadline = Date.now() + timeout;
  for (let pause = interval; ; pause = Math.min(pause * 1.2, interval * 5)) {
    let cause = '';
    try {
      const answer = await ask();
      if (answer) return answer as Truthy<T>;
    } catch (error) {
      cause = `\n\n${(error as Error).message}`;
    }
    if (Date.now() > deadline) throw new Error(`Waited ${timeout} ms for: ${what}${cause}`);
    await sleep(pause);
  }
}

/** Runs these assertions until none throws. */
export async function eventually(assert: () => unknown, patience: Patience = {}): Promise<void> {
  const passes = async (): Promise<boolean> => {
    await assert();
    return true;
  };
  await until(passes, { what: 'these assertions to pass', ...patience });
}
