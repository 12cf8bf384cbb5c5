import { deepStrictEqual, ok } from 'node:assert';
import fc from 'fast-check';
import { anyPlace, damaged, fuzz } from '../../../test/support/fuzz';
import { ReplyParser } from './reply-parser';

const latin1 = (text: string): Buffer => Buffer.from(text, 'latin1');

const TIDY_LINES = ['Server: x', 'X-Empty:', 'Set-Cookie: a=\xe4', 'X-Retry-After: 1'];
const UNTIDY_LINES = ['Set-Cookie: \x01', 'no colon', ': a', 'N\xe4me: a', 'A : b', 'X: a\r\n b'];
/** Around the length at which a line is cut, or with a rest that could pass for a blank line. */
const longLine = fc.oneof(
  fc.integer({ min: 16_383, max: 16_390 }).map((length) => 'X: '.padEnd(length, 'x')),
  fc.constant('X: '.padEnd(30_000, '\r')),
);
const TOKENS = [
  ...['\r', '\n', '\r\n', '\r\n\r\n', ' ', ':', '\0', 'H', 'HTTP/', 'f', '0', '-', ';'],
  ...['HTTP/1.1 100 Continue\r\n', 'Content-Length: 3\r\n', 'Transfer-Encoding: chunked\r\n'],
];

/** A reply, with what should be read from it. */
const replies = fc
  .record({
    before: fc.constantFrom(
      '',
      '',
      '',
      '\r\n',
      'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103\nA: b\n\n',
    ),
    status: fc.integer({ min: 200, max: 599 }).filter((each) => each !== 204 && each !== 304),
    reason: fc.constantFrom(' OK', '', ' ', ' \xe4'),
    lineEnd: fc.constantFrom('\r\n', '\r\n', '\r\n', '\n'),
    lines: fc.array(
      fc.oneof(
        { weight: 12, arbitrary: fc.constantFrom(...TIDY_LINES) },
        { weight: 3, arbitrary: fc.constantFrom(...UNTIDY_LINES) },
        { weight: 1, arbitrary: longLine },
      ),
      { maxLength: 4 },
    ),
    retryAfter: fc.constantFrom(undefined, '7', 'Wed, 21 Oct 2099 07:28:00 GMT'),
    framing: fc.constantFrom('length', 'chunks', 'close'),
    parts: fc.array(fc.constantFrom('ok', '\r\n', '0\r\n\r\n', '\xff'.repeat(27), 'HTTP/1.1 500'), {
      maxLength: 3,
    }),
  })
  .map(({ before, status, reason, lineEnd, lines, retryAfter, framing, parts }) => {
    const body = parts.join('');
    const chunks = [...parts, ''].flatMap((part) => [part.length.toString(16), part]);
    const text = [
      `${before}HTTP/1.1 ${status}${reason}`,
      ...lines,
      ...(retryAfter ? [`Retry-After: ${retryAfter}`] : []),
      ...{
        length: [`content-length: ${body.length}`, '', body],
        chunks: ['Transfer-Encoding: chunked', '', ...chunks, ''],
        close: ['', body],
      }[framing],
    ].join(lineEnd);
    const isDone = framing !== 'close';
    const isTidy =
      !before && lineEnd === '\r\n' && lines.every((line) => TIDY_LINES.includes(line));
    return { text, expected: { status, retryAfter, body, isDone, isUsable: isDone && isTidy } };
  });

function read(pieces: Buffer[], isReused: boolean) {
  const body: Buffer[] = [];
  const parser = new ReplyParser((bytes) => body.push(bytes), isReused);
  for (const piece of pieces) parser.add(piece);
  const { isDone, leavesConnectionUsable: isUsable, mayBeWhole, hasBegun, declaredSize } = parser;
  parser.end();
  return {
    status: parser.head?.status,
    retryAfter: parser.head?.retryAfter,
    body: Buffer.concat(body).toString('latin1'),
    ...{ fault: parser.fault, isDone, isUsable, mayBeWhole, hasBegun, declaredSize },
  };
}

function split(bytes: Buffer, places: number[]): Buffer[] {
  const cuts = places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b);
  return [0, ...cuts].map((start, index) => bytes.subarray(start, cuts[index]));
}

const places = fc.array(anyPlace, { maxLength: 8 });

test('a reply gives its status, Retry-After and body, and only a tidy one keeps its connection', () => {
  fuzz(fc.tuple(replies, places, fc.boolean()), ([{ text, expected }, cuts, isReused]) => {
    expect(read(split(latin1(text), cuts), isReused)).toMatchObject(expected);
  });
});

test('any bytes give the same result however they are split, and no status that is not in them', () => {
  const sound = replies.map(({ text }) => latin1(text));
  const seen = new Set();
  fuzz(fc.tuple(damaged(sound, TOKENS), places, fc.boolean()), ([bytes, cuts, isReused]) => {
    const whole = read([bytes], isReused);
    deepStrictEqual(read(split(bytes, cuts), isReused), whole);
    const single = Array.from({ length: Math.min(bytes.length, 500) }, (_, at) => at);
    deepStrictEqual(read(split(bytes, single), isReused), whole);
    const statusLine = new RegExp(`HTTP/[\\d.]+\\s+${whole.status}`, 'i');
    ok(whole.status === undefined || statusLine.test(bytes.toString('latin1')));
    seen.add(whole.fault ?? (whole.isUsable ? 'tidy' : 'untidy'));
  });
  expect(seen).toEqual(new Set(['not_http', 'tidy', 'untidy']));
});
