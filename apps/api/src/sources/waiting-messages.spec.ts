import { Refusal } from '@hookjet/payload';
import { WaitingMessages } from './waiting-messages';

const why = new Refusal('RATE_LIMITED' as const, 'over');
const setback = (line: string, sequence: number, waitMs = 1000) => ({
  ref: { sequence, ackSubject: '', bytes: 0 },
  line,
  why,
  waitMs,
});
const dueIn = (waiting: WaitingMessages, now: number, most = 100) =>
  Object.fromEntries(
    [...waiting.due(now, most)].map(([line, refs]) => [line, refs.map((ref) => ref.sequence)]),
  );

function waitingWith(lines: Record<string, number[]>): WaitingMessages {
  const waiting = new WaitingMessages();
  for (const [line, sequences] of Object.entries(lines))
    for (const sequence of sequences) waiting.add(setback(line, sequence), 0);
  return waiting;
}

it('gives a line its turn when its first message said, however many join it', () => {
  const waiting = waitingWith({ a: [1] });
  waiting.add(setback('a', 2), 900);
  expect([waiting.dueAt, dueIn(waiting, 999), dueIn(waiting, 1000)]).toEqual([
    1000,
    {},
    { a: [1, 2] },
  ]);
});

it('takes more of a line while all get in, and keeps the place of those that do not', () => {
  const waiting = waitingWith({ a: Array.from({ length: 20 }, (_, n) => n + 1) });
  waiting.settle('a', 4, [], 1000);
  expect(dueIn(waiting, 1000)).toEqual({ a: [5, 6, 7, 8, 9, 10, 11, 12] });
  waiting.settle(
    'a',
    8,
    [6, 7, 8, 9, 10, 11, 12].map((n) => setback('a', n)),
    1000,
  );
  expect([dueIn(waiting, 1999), dueIn(waiting, 2000)]).toEqual([{}, { a: [6, 7, 8, 9] }]);
});

it('lets the lines take turns where there is not room for all', () => {
  const waiting = waitingWith({ a: [1, 2, 3, 4, 5], b: [6] });
  expect(dueIn(waiting, 1000, 4)).toEqual({ a: [1, 2, 3, 4] });
  waiting.settle('a', 4, [], 1000);
  expect(dueIn(waiting, 1000, 1)).toEqual({ b: [6] });
});

it('moves a message to its place in another line, and forgets a line that is empty', () => {
  const waiting = waitingWith({ a: [2], b: [1, 3] });
  waiting.settle('a', 1, [setback('b', 2)], 1000);
  expect([waiting.whyWaiting('a'), dueIn(waiting, 1000)]).toEqual([undefined, { b: [1, 2, 3] }]);
});
