import fc from 'fast-check';
import { HOUR, MINUTE, MINUTES_KEPT_MS, piecesOf, QUARTER } from './counts';

const now = Date.UTC(2030, 0, 10, 12, 30);
const time = fc.integer({ min: now - 100 * HOUR, max: now + HOUR });

test('the pieces of a span cover it once, and ask only for rollups that are kept', () => {
  const property = fc.property(time, time, (a, b) => {
    const [since, until] = [Math.min(a, b), Math.max(a, b) + 1];
    const pieces = piecesOf([since, until], now);
    expect(pieces.map((piece) => piece.since)).toEqual([
      since,
      ...pieces.slice(0, -1).map((piece) => piece.until),
    ]);
    expect(pieces.at(-1).until).toBe(until);
    for (const { width, ...piece } of pieces.filter((each) => each.width)) {
      expect([piece.since % width, piece.until % width]).toEqual([0, 0]);
      if (width === MINUTE) expect(piece.since).toBeGreaterThan(now - MINUTES_KEPT_MS);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('rows are counted only for the odd seconds of a recent span', () => {
  const [since, until] = [now - 5 * HOUR - MINUTE - 1000, now + 1000];
  expect(piecesOf([since, until], now).map((it) => [it.width, it.until - it.since])).toEqual([
    [undefined, 1000],
    [MINUTE, MINUTE],
    [QUARTER, 30 * MINUTE],
    [HOUR, 4 * HOUR],
    [QUARTER, 30 * MINUTE],
    [undefined, 1000],
  ]);
});
