import type { EndpointSnapshot } from '@hookjet/directory';
import type { Outcome } from '@hookjet/egress';
import type { OpenAttempt } from './attempter';

/** An attempt open for longer marks its endpoint as slow, and shows in the log as `delivering`. */
const SLOW_MS = 1000;
/** What one endpoint's open attempts may hold, so that a few that hang cannot fill the process. */
const OPEN_BYTES = 8 * 1024 * 1024;
/** A paused endpoint's new event is a probe, unless the last probe was this recent. */
const EAGER_PROBE_MS = 1000;

/** One endpoint's open attempts, and what they have shown about when the next may start. */
export class Flight {
  readonly open = new Set<OpenAttempt>();
  slow = false;
  /** After an attempt that got no answer, where the profile has the rest wait for the next round. */
  heldUntil = 0;
  private bytes = 0;
  private endedAt = 0;

  hasSlot(endpoint: EndpointSnapshot, memoryIsTight: boolean): boolean {
    if (this.open.size === 0) return true;
    if (endpoint.ordered || (this.slow && memoryIsTight)) return false;
    return this.open.size < endpoint.profile.concurrency && this.bytes < OPEN_BYTES;
  }

  /** While the endpoint is paused, one attempt goes at a time, and not often. */
  mayProbe(endpoint: EndpointSnapshot, isNew: boolean, now: number): boolean {
    const interval = endpoint.profile.pauseAfter?.probeInterval ?? 0;
    const wait = isNew ? Math.min(interval, EAGER_PROBE_MS) : interval;
    return this.open.size === 0 && now - this.endedAt >= wait;
  }

  /** Whether an attempt that began at `time` or later is open, and not yet slow. */
  hasOpenSince(time: number, now: number): boolean {
    const earliest = Math.max(time, now - SLOW_MS);
    return [...this.open].some(({ record }) => record.startedAt >= earliest);
  }

  add(attempt: OpenAttempt): void {
    this.open.add(attempt);
    this.bytes += attempt.job.body.length;
  }

  remove(attempt: OpenAttempt): void {
    this.open.delete(attempt);
    this.bytes -= attempt.job.body.length;
  }

  answered(attempt: OpenAttempt, outcome: Outcome, now: number): void {
    this.endedAt = now;
    this.slow = now - attempt.record.startedAt > SLOW_MS;
    const { unansweredBackoff } = attempt.endpoint.profile;
    const unanswered = outcome.status === undefined && outcome.errorCode !== 'interrupted';
    this.heldUntil = unanswered && unansweredBackoff !== null ? now + unansweredBackoff : 0;
  }

  /** The attempts that have turned slow since the last call. */
  *newlySlow(now: number): Generator<OpenAttempt> {
    for (const attempt of this.open) {
      if (now - attempt.record.startedAt <= SLOW_MS) return;
      this.slow = true;
      if (attempt.announced) continue;
      attempt.announced = true;
      yield attempt;
    }
  }
}
