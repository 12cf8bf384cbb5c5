import { covers, overlap } from './subjects';

it.each([
  ['a.b', 'a.b', true, true],
  ['a.*', 'a.b', true, true],
  ['a.b', 'a.*', true, false],
  ['a.>', 'a.*.c', true, true],
  ['a.*', 'a.>', true, false],
  ['>', '>', true, true],
  ['a.>', 'a', false, false],
  ['a.*', 'a.b.c', false, false],
  ['a.b', 'a.c', false, false],
])('%s and %s: overlap is %s, and the first covers the second is %s', (one, other, ...expected) => {
  expect([overlap(one, other), covers(one, other)]).toEqual(expected);
  expect(overlap(other, one)).toBe(expected[0]);
});
