import fc from 'fast-check';
import { RateLimiter } from '.';

const prompt = { lateBy: 0, transit: 0, handling: 0 };

/** Sends as fast as the limiter lets it, each request under the next of the conditions in turn. */
function send(limit, count, conditions = [prompt], limiter = new RateLimiter(limit, 0)) {
  const starts = [];
  const arrivals = [];
  let open = [];
  for (let now = 0; starts.length < count;) {
    const { lateBy, transit, handling } = conditions[starts.length % conditions.length];
    for (const each of open) if (each.answeredAt <= now) limiter.settle(each.slot, each.answeredAt);
    open = open.filter(({ answeredAt }) => answeredAt > now);
    const delay = limiter.delay(now);
    if (delay > 0) {
      now += delay + lateBy;
      continue;
    }
    starts.push(now);
    arrivals.push(now + transit);
    open.push({ slot: limiter.take(now), answeredAt: now + transit + handling });
  }
  return { starts, arrivals: arrivals.sort((a, b) => a - b) };
}

/** The shortest time within which `count` of them fall. */
const shortestSpan = (times, count) =>
  Math.min(...times.slice(count - 1).map((time, index) => time - times[index]));

test('100 requests at 10 a second are evenly paced', () => {
  const { starts } = send(10, 100);
  expect(shortestSpan(starts, 2)).toBeGreaterThanOrEqual(99);
  expect(starts.at(-1)).toBeLessThan(10_000);
});

test('a high limit is reached although timers fire late', () => {
  const { starts } = send(5000, 15_000, [{ ...prompt, lateBy: 10 }]);
  expect(starts.at(-1)).toBeLessThan(3100);
});

test('a receiver that never answers still gets 80% of its limit', () => {
  const { starts } = send(10, 101, [{ ...prompt, handling: Infinity }]);
  expect(starts.at(-1)).toBe(12_500);
});

test('nothing starts before the given time, and a quiet spell saves up no burst', () => {
  const limiter = new RateLimiter(10, 1000);
  expect([limiter.delay(400), limiter.isIdle(400)]).toEqual([600, false]);
  limiter.settle(limiter.take(60_000), 60_005);
  expect(limiter.delay(60_000)).toBe(80);
  expect([limiter.isIdle(61_000), limiter.isIdle(61_006)]).toEqual([false, true]);
});

test.each([700, 5000])('requests that leave together at %d ms use up the next second', (late) => {
  const limiter = new RateLimiter(10, 0);
  const slots = Array.from({ length: 7 }, (_, index) => limiter.take(index * 100));
  expect(limiter.delay(late)).toBe(0);
  for (const slot of slots) limiter.sent(slot, late);
  for (const slot of slots) limiter.settle(slot, late + 5);
  for (let index = 0; index < 3; index++) limiter.take(late + 10 + index * 100);
  expect(limiter.delay(late + 900)).toBe(106);
});

test('no second at the receiver sees more than the limit, whatever the network and timers do', () => {
  const condition = fc.record({
    lateBy: fc.oneof(fc.constant(0), fc.nat(30), fc.nat(2000)),
    transit: fc.nat(249),
    handling: fc.oneof(fc.constant(0), fc.nat(3000)),
  });
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 200 }),
      fc.array(condition, { minLength: 1 }),
      (limit, conditions) => {
        const { starts, arrivals } = send(limit, 3 * limit + 5, conditions);
        expect(shortestSpan(arrivals, limit + 1)).toBeGreaterThan(1000);
        expect(shortestSpan(starts, Math.ceil(limit * 0.02) + 2)).toBeGreaterThan(0);
      },
    ),
    { seed: 4, numRuns: 300 },
  );
});

test.each([0.5, 1.5, 2.5, 1 / 60, 1 / 3600])(
  '%d a second is evenly paced, and reached',
  (limit) => {
    const { starts } = send(limit, 31);
    expect(shortestSpan(starts, 2)).toBeGreaterThanOrEqual(1000 / limit - 20);
    expect(starts.at(-1)).toBeGreaterThanOrEqual(30_000 / limit);
    expect(starts.at(-1)).toBeLessThan(30_000 / limit + 70);
  },
);

test.each([
  [0.5, 1, 2000],
  [1.5, 2, 1333],
  [1 / 60, 1, 60_000],
])(
  'at %d a second a receiver sees at most %d in %d ms, on an uneven network',
  (limit, most, ms) => {
    const conditions = [{ ...prompt, transit: 240 }, prompt, { ...prompt, lateBy: 900 }];
    expect(shortestSpan(send(limit, 30, conditions).arrivals, most + 1)).toBeGreaterThan(ms);
  },
);
