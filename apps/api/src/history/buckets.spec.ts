import { bucketsOver, offsetIn } from './buckets';

const HOUR = 3_600_000;

test.each([
  ['America/Los_Angeles', 24, '2026-03-07T08:00Z', [24, 23, 24]],
  ['America/Los_Angeles', 24, '2026-11-01T07:00Z', [25, 24]],
  ['America/Los_Angeles', 4, '2026-11-01T07:00Z', [5, 4]],
  ['America/Los_Angeles', 2, '2026-03-08T08:00Z', [2, 1, 2]],
  ['America/Los_Angeles', 1, '2026-11-01T07:00Z', [1, 1, 1, 1]],
  // These skip midnight, repeat midnight, and repeat the hour before it.
  ['America/Havana', 24, '2026-03-07T05:00Z', [24, 23, 24]],
  ['America/Havana', 24, '2026-10-31T04:00Z', [24, 25, 24]],
  ['America/Santiago', 24, '2026-04-04T03:00Z', [25, 24]],
  ['Australia/Lord_Howe', 24, '2026-10-03T13:30Z', [23.5, 24]],
  ['asia/kathmandu', 24, '2026-01-01T18:15Z', [24, 24]],
  ['UTC', 24, '2026-01-01T00:00Z', [24, 24]],
])('in %s, buckets of %i hours from %s last %j', (zone, width, from, lengths) => {
  let edge = Date.parse(from);
  const expected = lengths.map((hours) => [edge, (edge += hours * HOUR)]);
  // From the first moment of the first bucket, and from its last.
  for (const since of [expected[0][0], expected[0][1] - 1]) {
    expect([...bucketsOver([since, edge], width * HOUR, offsetIn(zone))]).toEqual(expected);
  }
});
