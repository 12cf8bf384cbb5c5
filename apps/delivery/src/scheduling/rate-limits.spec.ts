import { systemClock } from '@hookjet/clock';
import { RateLimiter } from '@hookjet/policy';
import { RateLimit } from './rate-limits';

const LIMIT = 10;

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** An endpoint with endless work. While it is stalled, its requests cannot leave. */
function endpointOf(limit: RateLimit, isStalled: boolean) {
  const [sentAt, unsent] = [[] as number[], []];
  const endpoint = {
    sentAt,
    advance(hasTurn = true) {
      for (; limit.mayTake(endpoint, hasTurn); hasTurn = false) unsent.push(limit.take(endpoint));
      for (const permit of isStalled ? [] : unsent.splice(0)) {
        sentAt.push(performance.now());
        permit.sent();
        permit.answered();
      }
    },
    recover: () => ((isStalled = false), endpoint.advance(false)),
  };
  setInterval(() => endpoint.advance(false), 200);
  return endpoint;
}

const newLimit = () => new RateLimit(new RateLimiter(LIMIT), { inc: () => undefined }, systemClock);

test('requests that a slow lookup or handshake has held up keep to the limit when they leave', () => {
  const endpoint = endpointOf(newLimit(), true);
  jest.advanceTimersByTime(5000);
  endpoint.recover();
  jest.advanceTimersByTime(5000);
  const { sentAt } = endpoint;
  const inSecondFrom = (start) => sentAt.filter((at) => at >= start && at < start + 1000).length;
  expect(Math.max(...sentAt.map(inSecondFrom))).toBe(LIMIT);
  expect(sentAt.length).toBeGreaterThan(4 * LIMIT);
});

test('an endpoint that stays stalled leaves a shared limit to the others', () => {
  const limit = newLimit();
  endpointOf(limit, true);
  const { sentAt } = endpointOf(limit, false);
  jest.advanceTimersByTime(10_000);
  expect(sentAt.length).toBeGreaterThan(7 * LIMIT);
});
