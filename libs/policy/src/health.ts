import type { Profile } from '@hookjet/profiles';
import type { Progress } from '@hookjet/records';

/** An endpoint's present run of failures. A success ends the run, and there is then no Health. */
export interface Health {
  readonly failures: number;
  readonly failedDeliveries: number;
  readonly firstFailureAt: number;
}

/**
 * `progress` is that of the attempt that failed, and `now` the same that `decideNextStep` gets.
 * A delivery's last failure then tells whether this run has counted it, with no set of ids to keep.
 */
export function afterFailure(health: Health | undefined, progress: Progress, now: number): Health {
  if (!health) return { failures: 1, failedDeliveries: 1, firstFailureAt: now };
  // A manual retry has lost its history, and must not count one delivery again and again.
  const isNew =
    progress.lastFailedAt === undefined
      ? progress.attempt === 1
      : progress.lastFailedAt < health.firstFailureAt;
  return {
    failures: health.failures + 1,
    failedDeliveries: health.failedDeliveries + Number(isNew),
    firstFailureAt: health.firstFailureAt,
  };
}

export function shouldDisable(
  health: Health,
  { disableAfter: rule }: Pick<Profile, 'disableAfter'>,
  now: number,
): boolean {
  if (!rule) return false;
  const count = rule.counts === 'attempts' ? health.failures : health.failedDeliveries;
  // Without a period, the count alone decides, even within one millisecond.
  return count >= rule.failures && (rule.period === 0 || now - health.firstFailureAt > rule.period);
}

export function shouldWarn(
  health: Health,
  { failingAfter: rule }: Pick<Profile, 'failingAfter'>,
  now: number,
): boolean {
  if (!rule || health.failures < rule.failures) return false;
  return rule.period === 0 || now - health.firstFailureAt >= rule.period;
}

export function shouldPause(health: Health, { pauseAfter }: Pick<Profile, 'pauseAfter'>): boolean {
  return pauseAfter !== null && health.failures >= pauseAfter.failures;
}
