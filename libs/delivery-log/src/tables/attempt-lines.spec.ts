import type { Attempt } from '@hookjet/records';
import { attemptsOf, lineOf } from './attempt-lines';

const requestHeaders = {
  'content-type': 'application/json',
  'webhook-id': 'evt_1',
  'x-own': '-1',
  'x-empty': '',
};
const open: Attempt = { number: 1, startedAt: 1000, requestHeaders };
const answered = { ...open, durationMs: 0, responseStatus: 500, responseExcerpt: 'a\n"b"\0' };
const failed: Attempt = {
  ...{ number: 2, startedAt: 2000, durationMs: 7, requestHeaders: {} },
  ...{ errorCode: 'timeout', errorDetail: 'no answer' },
};

test('attempts come back as they were, beside those that the first release wrote', () => {
  const lines = `${JSON.stringify(answered)}\n${lineOf(failed, 'evt_1')}`;
  expect(attemptsOf(lines, 'dead', 'evt_1')).toEqual([answered, failed]);
  expect(attemptsOf(lineOf(answered, 'evt_1'), 'failed', 'evt_1')).toEqual([answered]);
});

test("an attempt's opening gives way to its end, in either order", () => {
  const lines = [open, answered].map((attempt) => lineOf(attempt, 'evt_1'));
  for (const text of [lines.join(''), lines.toReversed().join('')]) {
    expect(attemptsOf(text, 'failed', 'evt_1')).toEqual([answered]);
  }
});
