import type { Profile, RetryRules } from '@hookjet/profiles';
import type { DeadReason, ErrorCode, Progress } from '@hookjet/records';

/** All three forms of an HTTP date start with the day. `Date.parse` alone takes almost anything. */
const HTTP_DATE = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? .*\d\d:\d\d:\d\d/i;
const ENDS_WITH_YEAR = / \d{4}$/;

/** The wait that a `Retry-After` header asks for; undefined if it is junk or in the past. */
function parseRetryAfter(header: string, now: number): number | undefined {
  const text = header.trim();
  if (/^\d+(\.\d+)?$/.test(text)) return Math.ceil(Number(text) * 1000);
  if (!HTTP_DATE.test(text)) return undefined;
  // The asctime form names no zone, and means GMT.
  const wait = Date.parse(ENDS_WITH_YEAR.test(text) ? `${text} GMT` : text) - now;
  return wait > 0 ? wait : undefined;
}

/** Without an `errorCode` it is a success. */
export interface AttemptOutcome {
  readonly errorCode?: ErrorCode;
  readonly status?: number;
  readonly retryAfter?: string;
}

export type NextStep =
  | { readonly kind: 'succeeded' }
  | { readonly kind: 'retry'; readonly progress: Progress & { readonly dueAt: number } }
  | { readonly kind: 'dead'; readonly reason: DeadReason };

interface FinishedAttempt {
  readonly progress: Progress;
  readonly outcome: AttemptOutcome;
  readonly profile: Pick<Profile, 'retry' | 'disableOnGone'>;
  /** When the endpoint's last suspension ended. */
  readonly resumedAt?: number;
  readonly now: number;
  /** Gives a number from 0 up to 1, like `Math.random`. */
  readonly random: () => number;
}

const GONE = 410;
/** So that `Retry-After: 0` does not spend the whole schedule in an instant. */
const SHORTEST_REQUESTED_WAIT_MS = 1000;

function scheduledDelay({ delays, repeatLast }: RetryRules, step: number): number | undefined {
  return delays[step] ?? (repeatLast ? delays.at(-1) : undefined);
}

export function requestedDelay(
  rules: RetryRules,
  outcome: AttemptOutcome,
  now: number,
): number | undefined {
  const { status, retryAfter } = outcome;
  if (!retryAfter || !status || !rules.retryAfter?.statuses.includes(status)) return undefined;
  const wait = parseRetryAfter(retryAfter, now);
  if (wait === undefined) return undefined;
  return Math.min(Math.max(wait, SHORTEST_REQUESTED_WAIT_MS), rules.retryAfter.max);
}

export function decideNextStep({
  progress,
  outcome,
  profile,
  resumedAt,
  now,
  random,
}: FinishedAttempt): NextStep {
  if (!outcome.errorCode) return { kind: 'succeeded' };
  if (outcome.status === GONE && profile.disableOnGone) return { kind: 'dead', reason: 'gone' };

  const rules = profile.retry;
  const scheduled = scheduledDelay(rules, progress.step);
  if (scheduled === undefined) return { kind: 'dead', reason: 'retries_exhausted' };
  const delay =
    requestedDelay(rules, outcome, now) ?? scheduled * (1 + rules.jitter * (2 * random() - 1));

  const next = {
    attempt: progress.attempt + 1,
    runStartedAt: progress.runStartedAt,
    step: progress.step + 1,
    dueAt: Math.round(now + delay),
    lastFailedAt: now,
  };
  return hasExpired(next, rules, next.dueAt, resumedAt)
    ? { kind: 'dead', reason: 'expired' }
    : { kind: 'retry', progress: next };
}

/**
 * The first attempt of a run is always made, however long it has waited. The time allowed starts
 * again at the end of a suspension, which therefore expires nothing.
 */
export function hasExpired(
  { step, runStartedAt }: Progress,
  { giveUpAfter }: RetryRules,
  now: number,
  resumedAt = 0,
): boolean {
  return giveUpAfter !== null && step > 0 && now > Math.max(runStartedAt, resumedAt) + giveUpAfter;
}
