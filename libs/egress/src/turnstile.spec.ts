import { Turnstile } from './turnstile';

beforeEach(() => jest.useFakeTimers({ doNotFake: ['queueMicrotask'] }));
afterEach(() => jest.useRealTimers());

function setUp() {
  const turnstile = new Turnstile(8, 200);
  const started = [];
  const hang = (asker, count) => {
    for (let n = 0; n < count; n++) {
      void turnstile.pass(asker, () => new Promise(() => started.push([asker, n])));
    }
  };
  return { started, hang };
}

test("a task starts at once, though another's that hang came before and after it", async () => {
  const { started, hang } = setUp();
  hang(1, 1000);
  hang(2, 1);
  hang(1, 1000);
  await jest.advanceTimersByTimeAsync(0);
  expect(started.map(([asker]) => asker).sort()).toEqual([1, 1, 1, 1, 2]);
});

test('two crowds get equal turns, each with its newest first', async () => {
  const { started, hang } = setUp();
  hang(1, 1000);
  hang(2, 1000);
  await jest.advanceTimersByTimeAsync(10_000);
  const first = started.filter(([asker]) => asker === 1);
  expect(first.length / started.length).toBeGreaterThan(0.4);
  expect(first.length / started.length).toBeLessThan(0.6);
  expect(first.slice(0, 3).map(([, n]) => n)).toEqual([999, 998, 997]);
});
