import { ProfileBook } from '@hookjet/profiles';
import { endOfBackOff, backOffAfter } from '.';

const NOW = Date.UTC(2026, 0, 15, 12);
const book = new ProfileBook();
const on = (name) => ({
  url: 'https://a.test/s3cret',
  enabledRevision: 1,
  hastenings: [],
  profile: book.get(name),
});
const endpoint = on('standard');
const answer = (status, retryAfter?, startedAt = NOW - 10) => ({
  startedAt,
  outcome: { errorCode: status < 300 ? undefined : `http_${status}`, status, retryAfter },
});
const minute = backOffAfter(undefined, endpoint, answer(429, '60'), NOW);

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
])('on %s, %i with Retry-After %s backs off for %s', (name, status, value, wait) => {
  const backOff = backOffAfter(undefined, on(name), answer(status, value), NOW);
  expect(backOff && endOfBackOff(backOff, on(name)) - NOW).toBe(wait);
});

test('attempts that were open can lengthen a back-off, but neither shorten nor end it', () => {
  const after = (attempt) => backOffAfter(minute, endpoint, attempt, NOW + 100);
  expect(after(answer(429, '120')).until).toBe(NOW + 120_100);
  expect(after(answer(429, '1'))).toBe(minute);
  expect(after(answer(200))).toBe(minute);
});

test('a manual attempt ends a back-off only by succeeding, and a later attempt by not asking again', () => {
  const after = (status, at) =>
    backOffAfter(minute, endpoint, answer(status, undefined, at), at + 5);
  expect(after(500, NOW + 1000)).toBe(minute);
  expect(after(200, NOW + 1000)).toBeUndefined();
  expect(after(500, NOW + 60_000)).toBeUndefined();
});

test('a hastening ends a back-off, but not one that is asked for afterwards', () => {
  const hastened = { ...endpoint, hastenings: [{ at: NOW + 1000 }] };
  expect(endOfBackOff(minute, hastened)).toBe(NOW + 1000);
  const again = backOffAfter(minute, hastened, answer(429, '5', NOW + 1000), NOW + 1000);
  expect(endOfBackOff(again, hastened)).toBe(NOW + 6000);
});

test('a back-off follows the present settings, and does not store the URL', () => {
  expect(endOfBackOff(minute, { ...endpoint, url: 'https://a.test/new' })).toBe(0);
  expect(endOfBackOff(minute, { ...endpoint, enabledRevision: 2 })).toBe(0);
  expect(endOfBackOff(minute, on('faylee'))).toBe(0);
  const { retry } = endpoint.profile;
  const profile = { retry: { ...retry, retryAfter: { ...retry.retryAfter, max: 2000 } } };
  expect(endOfBackOff(minute, { ...endpoint, profile })).toBe(NOW + 2000);
  expect(JSON.stringify(minute)).not.toMatch('s3cret');
});
