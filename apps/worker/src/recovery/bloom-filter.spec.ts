import { BloomFilter } from './bloom-filter';

it('has every key that was added, and hardly any other', () => {
  const keys = Array.from({ length: 10_000 }, (_, n) => `key ${n}`);
  const filter = new BloomFilter(keys.length);
  for (const key of keys) filter.add(key);
  expect(keys.filter((key) => !filter.mayHave(key))).toEqual([]);
  expect(keys.filter((key) => filter.mayHave(`other ${key}`)).length).toBeLessThan(10);
});
