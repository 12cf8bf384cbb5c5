import { ScrubSteps } from './scrub-steps';

const MINUTE = 60_000;
const NOW = 1000 * MINUTE;

beforeEach(() => jest.useFakeTimers({ now: NOW }));
afterEach(() => jest.useRealTimers());

test.each([
  ['nothing is open', Infinity, Infinity, 11],
  ['a pack has been open for an hour', NOW - 60 * MINUTE, Infinity, 61],
  ['a pack of retries has been open for an hour', NOW - 60 * MINUTE, NOW - 60 * MINUTE, 71],
])('when %s, only older erasures are due', async (_, packTime, retriesTime, minutesAgo) => {
  const rounds = { due: jest.fn() };
  const work = { oldestPackTime: async () => packTime, oldestRetriesTime: async () => retriesTime };
  await new ScrubSteps(null, rounds, null, null, null, work).due(3);
  expect(rounds.due).toHaveBeenCalledWith(3, NOW - minutesAgo * MINUTE);
});
