import type { Attempt, DeliveryState, ErrorCode } from '@hookjet/records';

// A delivery's `attempts` has a line of JSON for each record of an attempt. JSON escapes what
// Postgres would refuse. The first release wrote the attempt as an object. Now it is an array, which
// takes a third of the room.

/** A header's name or value that stands here is stored as its index. Rows rely on that: only append. */
const WORDS = [
  'content-type',
  'application/json',
  'user-agent',
  'Hookjet/1.0',
  'webhook-id',
  'webhook-timestamp',
  'webhook-signature',
];
const INDEXES = new Map(WORDS.map((word, index) => [word, index]));
/** Stands for the id of the delivery's event. */
const EVENT_ID = -1;

type Line = [
  number: number,
  startedAt: number,
  durationMs: number | null | undefined,
  responseStatus: number | null | undefined,
  responseExcerpt: string | null | undefined,
  namesAndValues: (string | number)[],
  errorCode?: ErrorCode | null,
  errorDetail?: string | null,
];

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

export function lineOf(attempt: Attempt, eventId: string): string {
  const { number, startedAt, durationMs, responseStatus, responseExcerpt } = attempt;
  const { requestHeaders, errorCode, errorDetail } = attempt;
  const shorten = (word: string): string | number =>
    word === eventId ? EVENT_ID : (INDEXES.get(word) ?? word);
  const headers: Line[5] = [];
  for (const name in requestHeaders)
    headers.push(shorten(name), shorten(requestHeaders[name] ?? ''));
  const line: Line = [number, startedAt, durationMs, responseStatus, responseExcerpt, headers];
  if (errorCode ?? errorDetail) [line[6], line[7]] = [errorCode, errorDetail];
  return `${JSON.stringify(line)}\n`;
}

function attemptOf(text: string, eventId: string): Attempt {
  const line = JSON.parse(text) as Line | Attempt;
  if (!Array.isArray(line)) return line;
  const [number, startedAt, durationMs, status, excerpt, headers, errorCode, errorDetail] = line;
  const words = headers.map((word) => (typeof word === 'string' ? word : (WORDS[word] ?? eventId)));
  const pairs = words.flatMap((word, at) => (at % 2 ? [] : [[word, words[at + 1] ?? ''] as const]));
  return {
    number,
    startedAt,
    durationMs: durationMs ?? undefined,
    requestHeaders: Object.fromEntries(pairs),
    responseStatus: status ?? undefined,
    responseExcerpt: excerpt ?? undefined,
    errorCode: errorCode ?? undefined,
    errorDetail: errorDetail ?? undefined,
  };
}

export const isOpen = (attempt: Attempt): boolean => attempt.durationMs === undefined;

/** Two records with one number and start are one attempt: a repeat, or its opening and its end. */
export function attemptsOf(lines: string, state: DeliveryState, eventId: string): Attempt[] {
  const distinct = new Map<string, Attempt>();
  for (const line of lines.split('\n').slice(0, -1)) {
    const attempt = attemptOf(line, eventId);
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
