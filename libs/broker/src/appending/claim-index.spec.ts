import { fingerprintOf, type WorkspaceUid } from '@hookjet/records';
import { ClaimIndex } from './claim-index';

const keyOf = (n: number): string => fingerprintOf(1 as WorkspaceUid, `key-${n}`);
const numbers = (from: number, count: number): number[] =>
  Array.from({ length: count }, (_, n) => from + n);

/** Sequences past 32 bits, with 1,000 keys each. */
const FIRST = 2 ** 40;
const claimOf = (n: number): number => FIRST + Math.floor(n / 1000);

function filled(keys: number): ClaimIndex {
  const index = new ClaimIndex();
  for (let n = 0; n < keys; n += 1000) index.add(numbers(n, 1000).map(keyOf).join(''), claimOf(n));
  return index;
}

it('names the claim of each key, over several generations, and none for other keys', () => {
  const index = filled(50_000);
  const wrong = numbers(0, 60_000).filter(
    (n) => index.claimsOf(keyOf(n), 0).join() !== (n < 50_000 ? String(claimOf(n)) : ''),
  );
  expect(wrong).toEqual([]);
});

it("lists a key's claims once each and in order, after a given one", () => {
  const index = new ClaimIndex();
  for (const sequence of [9, 10, 10, 100]) index.add(keyOf(0), sequence);
  expect(index.claimsOf(keyOf(0), 0)).toEqual([9, 10, 100]);
  expect(index.claimsOf(keyOf(0), 9)).toEqual([10, 100]);
});

it('keeps a key once that a claim names many times, since a long run of slots slows every search', () => {
  const index = new ClaimIndex();
  index.add(keyOf(0).repeat(1000), 9);
  expect([index.keys, index.claimsOf(keyOf(0), 0)]).toEqual([1, [9]]);
});

it('lets go of expired keys, even while a trickle of new ones comes', () => {
  const index = filled(50_000);
  index.dropBefore(claimOf(40_000));
  expect(index.keys).toBeLessThan(20_000);
  expect(index.claimsOf(keyOf(40_000), 0)).toEqual([claimOf(40_000)]);

  index.dropBefore(claimOf(50_000) - 1);
  for (const n of [50_000, 51_000, 52_000]) {
    index.dropBefore(claimOf(n) - 1);
    index.add(keyOf(n), claimOf(n));
  }
  expect(index.keys).toBeLessThan(3);
});
