import { afterFailure, decideNextStep, type Health, shouldDisable } from '@hookjet/policy';
import { ProfileBook } from '@hookjet/profiles';
import type { Progress } from '@hookjet/records';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const DELAYS = [MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 6 * HOUR, 24 * HOUR];
const START = Date.UTC(2026, 5, 1, 12);

describe.each(['faylee', 'faylee-legacy'])('%s, on a fake clock', (name) => {
  const profile = new ProfileBook().get(name);
  const firstAt = (time: number): Progress => ({ attempt: 1, step: 0, runStartedAt: time });

  /** The failed attempts of one delivery, each made the moment that it is due. */
  function failAlways({ status = 500, retryAfter = undefined, luck = 0.5, from = START } = {}) {
    const outcome = { errorCode: `http_${status}` as const, status, retryAfter };
    const attempts = [{ now: from, progress: firstAt(from) }];
    for (;;) {
      const next = decideNextStep({ ...attempts.at(-1), outcome, profile, random: () => luck });
      if (next.kind !== 'retry') return attempts;
      attempts.push({ now: next.progress.dueAt, progress: next.progress });
    }
  }

  function waits(options?: Parameters<typeof failAlways>[0]): number[] {
    const times = failAlways(options).map(({ now }) => now);
    return times.slice(1).map((time, index) => time - times[index]);
  }

  /** How long after the first failure the endpoint is turned off, with events at these offsets. */
  function turnedOffAfter(offsets: number[]): number | undefined {
    const failures = offsets.flatMap((offset) => failAlways({ from: START + offset }));
    let health: Health | undefined;
    for (const { now, progress } of failures.sort((a, b) => a.now - b.now)) {
      health = afterFailure(health, progress, now);
      if (shouldDisable(health, profile, now)) return now - START;
    }
    return undefined;
  }

  const every = (interval: number, length: number) =>
    Array.from({ length }, (_, n) => n * interval);

  test.each([301, 400, 404, 429, 500, 503])('%i gets seven attempts', (status) => {
    expect(waits({ status })).toEqual(DELAYS);
  });

  test('each delay is up to 20% shorter or longer', () => {
    expect(waits({ luck: 0 })).toEqual(DELAYS.map((delay) => delay * 0.8));
    expect(waits({ luck: 1 })).toEqual(DELAYS.map((delay) => delay * 1.2));
  });

  test.each([429, 503])('with %i, Retry-After replaces the delay, up to 24 hours', (status) => {
    const dateIn = (wait: number) => new Date(START + wait).toUTCString();
    expect(waits({ status, retryAfter: '90', luck: 0 })).toEqual(Array(6).fill(90_000));
    expect(waits({ status, retryAfter: dateIn(3 * HOUR) })[0]).toBe(3 * HOUR);
    expect(waits({ status, retryAfter: '86401' })[0]).toBe(24 * HOUR);
    expect(waits({ status, retryAfter: dateIn(48 * HOUR) })[0]).toBe(24 * HOUR);
    expect(waits({ status, retryAfter: 'soon' })).toEqual(DELAYS);
  });

  test('with another status, Retry-After counts for nothing', () => {
    expect(waits({ status: 500, retryAfter: '90' })).toEqual(DELAYS);
  });

  test('410 is not retried', () => {
    expect(waits({ status: 410, retryAfter: '90' })).toEqual([]);
  });

  test('nine deliveries never turn an endpoint off, with all their retries', () => {
    expect(turnedOffAfter(every(HOUR, 9))).toBeUndefined();
  });

  test('the tenth does, once the first failure is more than an hour old', () => {
    expect(turnedOffAfter(every(HOUR, 10))).toBe(9 * HOUR);
  });

  test('a busy endpoint stays on for the whole hour', () => {
    expect(turnedOffAfter(every(MINUTE, 100))).toBe(HOUR + MINUTE);
  });

  test('the log is kept for 30 days', () => {
    expect(profile.logRetention).toBe(30 * 24 * HOUR);
  });
});
