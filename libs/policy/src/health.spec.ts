import { ProfileBook } from '@hookjet/profiles';
import { afterFailure, shouldDisable, shouldPause, shouldWarn } from '.';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const book = new ProfileBook();
const fresh = { attempt: 1, step: 0, runStartedAt: 0 };

/** That many deliveries, failing once each a millisecond apart, from time 0. */
function failures(count) {
  let health;
  for (let now = 0; now < count; now++) health = afterFailure(health, fresh, now);
  return health;
}

test.each(['standard', 'fellow'])('%s disables after five days of nothing but failures', (name) => {
  expect(shouldDisable(failures(10_000), book.get(name), 5 * DAY)).toBe(false);
  expect(shouldDisable(failures(2), book.get(name), 5 * DAY + 1)).toBe(true);
});

test.each(['replaycore', 'syncwords'])('%s never disables', (name) => {
  expect(shouldDisable(failures(10_000), book.get(name), 365 * DAY)).toBe(false);
});

test.each(['faylee', 'faylee-legacy'])('%s needs ten deliveries and more than an hour', (name) => {
  expect(shouldDisable(failures(9), book.get(name), DAY)).toBe(false);
  expect(shouldDisable(failures(500), book.get(name), HOUR)).toBe(false);
  expect(shouldDisable(failures(10), book.get(name), HOUR + 1)).toBe(true);
});

test('retries of one delivery, by schedule or by hand, count as one delivery', () => {
  let health = failures(1);
  for (let step = 1; step <= 10; step++) {
    health = afterFailure(
      health,
      { ...fresh, attempt: step + 1, step, lastFailedAt: step - 1 },
      step,
    );
  }
  health = afterFailure(health, { ...fresh, attempt: 12 }, 11);
  expect(health).toEqual({ failures: 12, failedDeliveries: 1, firstFailureAt: 0 });
  expect(shouldDisable(health, book.get('faylee'), DAY)).toBe(false);
});

test('a delivery that last failed before a success counts in the new run', () => {
  const health = afterFailure(undefined, fresh, 100);
  const older = { ...fresh, attempt: 2, step: 1, lastFailedAt: 50 };
  expect(afterFailure(health, older, 200).failedDeliveries).toBe(2);
});

test('an endpoint pauses at 5,000 failures in a row, unless the profile never pauses', () => {
  expect(shouldPause(failures(4999), book.get('standard'))).toBe(false);
  expect(shouldPause(failures(5000), book.get('standard'))).toBe(true);
  expect(shouldPause(failures(5000), { pauseAfter: null })).toBe(false);
});

test('a warning needs five failures and five minutes, whichever comes last', () => {
  const standard = book.get('standard');
  expect(shouldWarn(failures(70), standard, 5 * 60_000 - 1)).toBe(false);
  expect(shouldWarn(failures(70), standard, 5 * 60_000)).toBe(true);
  expect(shouldWarn(failures(4), standard, HOUR)).toBe(false);
  expect(shouldWarn(failures(5), standard, HOUR)).toBe(true);
  expect(shouldWarn(failures(5), { failingAfter: null }, HOUR)).toBe(false);
});

test('of the built-in profiles only standard mails it, and none that mails no disabling', () => {
  const stored = new ProfileBook(new Map([['quiet', { mail_on_disable: false }]]));
  expect(stored.names().filter((name) => stored.get(name).mailOnFailing)).toEqual(['standard']);
});
