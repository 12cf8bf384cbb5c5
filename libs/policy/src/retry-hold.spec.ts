import { ProfileBook } from '@hookjet/profiles';
import { endOfHold, holdAfter } from '.';

const NOW = Date.UTC(2026, 0, 15, 12);
const book = new ProfileBook();
const on = (name) => ({
  url: 'https://a.test/s3cret',
  enabledRevision: 1,
  profile: book.get(name),
});
const endpoint = on('standard');
const answer = (status, retryAfter?, startedAt = NOW - 10) => ({
  startedAt,
  outcome: { errorCode: status < 300 ? undefined : `http_${status}`, status, retryAfter },
});
const minute = holdAfter(undefined, endpoint, answer(429, '60'), NOW);

test.each([
  ['standard', 429, '60', 60_000],
  ['standard', 429, new Date(NOW + 5000).toUTCString(), 5000],
  ['standard', 429, '0', 1000],
  ['standard', 429, '9'.repeat(30), 86_400_000],
  ['standard', 429, 'soon', undefined],
  ['standard', 429, undefined, undefined],
  ['standard', 503, '60', undefined],
  ['faylee', 429, '60', undefined],
  ['fellow', 429, '60', undefined],
])('on %s, %i with Retry-After %s holds the endpoint for %s', (name, status, value, wait) => {
  const hold = holdAfter(undefined, on(name), answer(status, value), NOW);
  expect(hold && endOfHold(hold, on(name)) - NOW).toBe(wait);
});

test('attempts that were open can lengthen a hold, but neither shorten nor end it', () => {
  const after = (attempt) => holdAfter(minute, endpoint, attempt, NOW + 100);
  expect(after(answer(429, '120')).until).toBe(NOW + 120_100);
  expect(after(answer(429, '1'))).toBe(minute);
  expect(after(answer(200))).toBe(minute);
});

test('a manual attempt ends a hold only by succeeding, and a later attempt by not asking again', () => {
  const after = (status, at) => holdAfter(minute, endpoint, answer(status, undefined, at), at + 5);
  expect(after(500, NOW + 1000)).toBe(minute);
  expect(after(200, NOW + 1000)).toBeUndefined();
  expect(after(500, NOW + 60_000)).toBeUndefined();
});

test('a hold follows the present settings, and does not store the URL', () => {
  expect(endOfHold(minute, { ...endpoint, url: 'https://a.test/new' })).toBe(0);
  expect(endOfHold(minute, { ...endpoint, enabledRevision: 2 })).toBe(0);
  expect(endOfHold(minute, on('faylee'))).toBe(0);
  const { retry } = endpoint.profile;
  const profile = { retry: { ...retry, retryAfter: { ...retry.retryAfter, max: 2000 } } };
  expect(endOfHold(minute, { ...endpoint, profile })).toBe(NOW + 2000);
  expect(JSON.stringify(minute)).not.toMatch('s3cret');
});
