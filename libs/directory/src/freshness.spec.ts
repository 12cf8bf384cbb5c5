import { Freshness } from './freshness';

function readAt(revision: number) {
  const freshness = new Freshness();
  freshness.record(revision, 0);
  return freshness;
}

test('nothing is satisfied before the first read', () => {
  expect(new Freshness().satisfies(0)).toBe(false);
  expect(readAt(0).satisfies(0)).toBe(true);
});

test('a change that was rolled back counts as seen, and a later one does not', () => {
  const freshness = readAt(5);
  const target = freshness.want(9);
  expect(freshness.satisfies(5)).toBe(false);
  expect(freshness.record(5, target)).toBe(false);
  expect([freshness.satisfies(9), freshness.satisfies(10)]).toEqual([true, false]);
});

test('a change heard of during a read leaves it stale', () => {
  const freshness = readAt(5);
  const target = freshness.want(6);
  freshness.want(7);
  freshness.record(6, target);
  expect([freshness.hasReached(target), freshness.isStale]).toEqual([true, true]);
});

test('an older read is ignored, unless Postgres is known to have gone back', () => {
  const freshness = readAt(5);
  expect([freshness.record(3, 3), freshness.loaded]).toEqual([false, 5]);
  freshness.invalidate();
  expect([freshness.record(3, 5), freshness.loaded, freshness.isStale]).toEqual([true, 3, false]);
});
