export interface Timer {
  cancel(): void;
}

/** All that fan-out and delivery know of time and chance, so that a simulation can supply both. */
export interface Clock {
  /** Milliseconds since 1970. This is the time that is stored and compared between processes. */
  now(): number;
  /** Milliseconds that never step back, for measuring within one process. */
  monotonic(): number;
  /** Milliseconds that the process has spent at work, as opposed to waiting. */
  busyTime(): number;
  /** From 0 up to 1. */
  readonly random: () => number;
  after(ms: number, action: () => void): Timer;
  /** Runs `action` once the input that has already arrived has been handled. */
  soon(action: () => void): void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  busyTime: () => performance.eventLoopUtilization().active,
  random: Math.random,
  after(ms, action) {
    const timeout = setTimeout(action, ms);
    return { cancel: () => clearTimeout(timeout) };
  },
  soon: (action) => void setImmediate(action),
};

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => clock.after(ms, resolve));
}

/** Waits for `work`, but no longer than `ms`. Resolves to whether it ended in time. */
export function within(clock: Clock, ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = clock.after(ms, () => resolve(false));
    work.then(() => resolve(true), reject).finally(() => timer.cancel());
  });
}
