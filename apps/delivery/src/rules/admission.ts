import type { Profile } from '@hookjet/profiles';
import type { Answer } from '@hookjet/sender';

/** An attempt open for longer marks its endpoint as slow, and shows in the log as `delivering`. */
export const SLOW_MS = 1000;

/** What an endpoint's attempts have shown about when the next may start. */
export interface Admission {
  /** Attempts that have not been answered, and the size of their bodies. */
  readonly open: number;
  readonly openBytes: number;
  readonly slow: boolean;
  readonly lastStartedAt: number;
  readonly lastAnsweredAt: number;
  /** The end of the wait that some profiles have after an attempt that got no answer. */
  readonly unansweredUntil: number;
  /** An ordered endpoint's first delivery met a fault of ours, and is not tried before this. */
  readonly faultyUntil: number;
}

export const NO_ATTEMPTS: Admission = {
  open: 0,
  openBytes: 0,
  slow: false,
  lastStartedAt: 0,
  lastAnsweredAt: 0,
  unansweredUntil: 0,
  faultyUntil: 0,
};

// These two run for every attempt, and naming each field is many times faster than a spread.

export function afterStart(before: Admission, bytes: number, now: number): Admission {
  return {
    open: before.open + 1,
    openBytes: before.openBytes + bytes,
    slow: before.slow,
    lastStartedAt: now,
    lastAnsweredAt: before.lastAnsweredAt,
    unansweredUntil: before.unansweredUntil,
    faultyUntil: before.faultyUntil,
  };
}

export function afterAnswer(
  before: Admission,
  bytes: number,
  { attempt, outcome }: Answer,
  { unansweredBackoff }: Pick<Profile, 'unansweredBackoff'>,
  now: number,
): Admission {
  const unanswered = outcome.status === undefined && outcome.errorCode !== 'interrupted';
  return {
    open: before.open - 1,
    openBytes: before.openBytes - bytes,
    slow: now - attempt.startedAt > SLOW_MS,
    lastStartedAt: before.lastStartedAt,
    lastAnsweredAt: now,
    unansweredUntil: unanswered && unansweredBackoff !== null ? now + unansweredBackoff : 0,
    faultyUntil: before.faultyUntil,
  };
}

export function afterFault(before: Admission, bytes: number, faultyUntil: number): Admission {
  return { ...before, open: before.open - 1, openBytes: before.openBytes - bytes, faultyUntil };
}
