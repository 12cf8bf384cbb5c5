import {
  type Attempt,
  attemptOf,
  type AttemptTuple,
  type DeliveryState,
  tupleOfAttempt,
} from '@hookjet/records';

// A delivery's `attempts` has a line of JSON for each record of an attempt. JSON escapes what
// Postgres would refuse.

/** SQL for an array of the times at which the attempts began. */
export const attemptStarts = (attempts: string): string => String.raw`array(
  select found[1]::int8
  from regexp_matches(${attempts}, '^(?:\[|\{"number":)\d+,(?:"startedAt":)?(\d+)', 'gn') found)`;

/** Likewise for the times at which they ended. It leaves out the first release's. */
export const attemptEnds = (attempts: string): string => String.raw`array(
  select found[1]::int8 + found[2]::int8
  from regexp_matches(${attempts}, '^\[\d+,(\d+),(\d+)', 'gn') found)`;

const JSON_TEXT = String.raw`"(?:[^"\\]|\\.)*"`;

/** SQL for the same lines without what the receiver wrote. */
export const withoutExcerpts = (attempts: string): string => String.raw`regexp_replace(
  regexp_replace(${attempts}, '^(\[(?:[^,]*,){4})${JSON_TEXT}', '\1null', 'gn'),
  ',"responseExcerpt":${JSON_TEXT}', '', 'g')`;

export const lineOf = (attempt: Attempt, eventId: string): string =>
  `${JSON.stringify(tupleOfAttempt(attempt, eventId))}\n`;

export const isOpen = (attempt: Attempt): boolean => attempt.durationMs === undefined;

/** In the order in which they were stored. */
export const recordsOf = (lines: string, eventId: string): Attempt[] =>
  lines
    .split('\n')
    .slice(0, -1)
    .map((line) => attemptOf(JSON.parse(line) as AttemptTuple | Attempt, eventId));

/** Two records with one number and start are one attempt: a repeat, or its opening and its end. */
export function attemptsOf(lines: string, state: DeliveryState, eventId: string): Attempt[] {
  const distinct = new Map<string, Attempt>();
  for (const attempt of recordsOf(lines, eventId)) {
    const key = `${attempt.number} ${attempt.startedAt}`;
    if (!isOpen(attempt) || !distinct.has(key)) distinct.set(key, attempt);
  }
  return [...distinct.values()]
    .sort((a, b) => a.startedAt - b.startedAt || a.number - b.number)
    .map((attempt, at) => {
      const overtaken = at < distinct.size - 1 || state === 'dead' || state === 'cancelled';
      return isOpen(attempt) && overtaken ? { ...attempt, errorCode: 'interrupted' } : attempt;
    });
}
