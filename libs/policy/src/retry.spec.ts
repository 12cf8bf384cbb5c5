import { ProfileBook } from '@hookjet/profiles';
import fc from 'fast-check';
import { decideNextStep, hasExpired } from '.';

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const START = Date.UTC(2026, 0, 15, 12);
const book = new ProfileBook();
const first = { attempt: 1, step: 0, runStartedAt: START };
const failure = { errorCode: 'http_500', status: 500 };

/** Fails every attempt the moment that it is due. */
function failAlways(profile, random = () => 0.5, progress = first) {
  const waits = [];
  for (let now = progress.runStartedAt; ;) {
    const next = decideNextStep({ progress, outcome: failure, profile, now, random });
    if (next.kind !== 'retry') return { waits, reason: next.reason, last: progress, endedAt: now };
    waits.push(next.progress.dueAt - now);
    progress = next.progress;
    now = progress.dueAt;
  }
}

const decide = (name, status, retryAfter?, progress = first) =>
  decideNextStep({
    progress,
    outcome: { errorCode: `http_${status}`, status, retryAfter },
    profile: book.get(name),
    now: START,
    random: () => 0.5,
  });
const waitAfter = (...args) => decide(...args).progress.dueAt - START;
const hours = (...counts) => counts.map((count) => count * HOUR);

describe('the full schedule', () => {
  const standard = [5 * SECOND, 5 * MINUTE, ...hours(0.5, 2, 5, 10, 14, 20, 24)];
  const faylee = [MINUTE, 5 * MINUTE, ...hours(0.5, 2, 6, 24)];
  const syncwords = [30 * SECOND, 2 * MINUTE, 10 * MINUTE, ...hours(0.5, ...Array(23).fill(1))];

  test.each([
    ['standard', standard, 0.2, 'retries_exhausted'],
    ['replaycore', standard, 0.2, 'retries_exhausted'],
    ['faylee', faylee, 0.2, 'retries_exhausted'],
    ['faylee-legacy', faylee, 0.2, 'retries_exhausted'],
    ['fellow', [5 * SECOND, 5 * MINUTE, ...hours(0.5, 2, 5, 10, 10)], 0, 'retries_exhausted'],
    ['syncwords', syncwords, 0, 'expired'],
  ])('of %s', (name, waits, jitter, reason) => {
    const profile = book.get(name);
    const scaled = (factor) => waits.map((wait) => Math.round(wait * factor));
    expect(failAlways(profile)).toMatchObject({
      waits,
      reason,
      last: { attempt: waits.length + 1 },
    });
    expect(failAlways(profile, () => 0).waits).toEqual(scaled(1 - jitter));
    expect(failAlways(profile, () => 1).waits).toEqual(scaled(1 + jitter));
  });

  test('starts again after a manual retry, while attempts keep counting', () => {
    const manual = { attempt: 29, step: 0, runStartedAt: START + 72 * HOUR };
    const run = failAlways(book.get('syncwords'), undefined, manual);
    expect(run).toMatchObject({ waits: syncwords, last: { attempt: 56 } });
  });
});

test('give_up_after never takes away the first attempt', () => {
  const { retry } = book.get('syncwords');
  expect(hasExpired(first, retry, START + 100 * HOUR)).toBe(false);
  expect(hasExpired({ ...first, step: 1 }, retry, START + 24 * HOUR)).toBe(false);
  expect(hasExpired({ ...first, step: 1 }, retry, START + 24 * HOUR + 1)).toBe(true);
});

test('give_up_after counts from the end of a suspension', () => {
  const profile = book.get('syncwords');
  const [progress, resumedAt] = [{ ...first, step: 1 }, START + 100 * HOUR];
  expect(hasExpired(progress, profile.retry, resumedAt + 24 * HOUR, resumedAt)).toBe(false);
  expect(hasExpired(progress, profile.retry, resumedAt + 24 * HOUR + 1, resumedAt)).toBe(true);
  const attempt = { progress, outcome: failure, profile, now: resumedAt, random: Math.random };
  expect(decideNextStep({ ...attempt, resumedAt } as never).kind).toBe('retry');
});

describe('Retry-After', () => {
  test.each([
    ['120', 2 * MINUTE],
    [' 7 ', 7 * SECOND],
    ['0', SECOND],
    ['Thu, 15 Jan 2026 12:10:00 GMT', 10 * MINUTE],
    ['Thursday, 15-Jan-26 12:10:00 GMT', 10 * MINUTE],
    ['Thu Jan 15 12:10:00 2026', 10 * MINUTE],
    ['9'.repeat(400), 24 * HOUR],
    ['Fri, 15 Jan 2100 12:00:00 GMT', 24 * HOUR],
  ])('form %# is obeyed, up to a day', (header, wait) => {
    expect([429, 503].map((status) => waitAfter('faylee', status, header))).toEqual([wait, wait]);
  });

  test.each(['', 'soon', 'in 2099', '-5', '1e3', 'Thu, 15 Jan 2026 11:00:00 GMT', 'Thu, 99:99:99'])(
    '%j leaves the schedule alone',
    (header) => expect(waitAfter('faylee', 503, header)).toBe(MINUTE),
  );

  test('counts only with 429 and 503, and only where the profile says', () => {
    expect(waitAfter('faylee', 500, '999')).toBe(MINUTE);
    const obeying = book.names().filter((name) => waitAfter(name, 429, '999') === 999 * SECOND);
    expect(obeying).toEqual(['standard', 'faylee', 'faylee-legacy']);
  });

  test('adds no attempt to the schedule', () => {
    expect(decide('faylee', 429, '1', { ...first, attempt: 7, step: 6 }).kind).toBe('dead');
  });
});

test('410 ends a delivery only where the profile says, and other 4xx never do', () => {
  const ending = book.names().filter((name) => decide(name, 410).reason === 'gone');
  expect(ending).toEqual(['standard', 'faylee', 'faylee-legacy']);
  expect(decide('faylee', 404).kind).toBe('retry');
});

describe('for any rules', () => {
  const rules = fc.record({
    delays: fc.array(fc.integer({ min: MINUTE, max: 24 * HOUR }), { maxLength: 12 }),
    jitter: fc.double({ min: 0, max: 0.9, noNaN: true }),
    repeatLast: fc.boolean(),
    giveUpAfter: fc.option(fc.integer({ min: 0, max: 48 * HOUR })),
    retryAfter: fc.constant({ statuses: [429], max: HOUR }),
  });
  const chance = fc.double({ min: 0, max: 1, noNaN: true });

  test('waits keep within the jitter, and a run ends by its schedule or its limit', () => {
    const ending = rules.filter((retry) => !retry.repeatLast || retry.giveUpAfter !== null);
    fc.assert(
      fc.property(ending, chance, (retry, random) => {
        const { waits, reason, last, endedAt } = failAlways({ retry }, () => random);
        const planned = (step) => retry.delays[Math.min(step, retry.delays.length - 1)];
        const excess = waits.map(
          (wait, step) => Math.abs(wait - planned(step)) - planned(step) * retry.jitter,
        );
        expect(Math.max(...excess)).toBeLessThanOrEqual(1);
        expect(last.attempt).toBe(waits.length + 1);
        expect(endedAt - START).toBeLessThanOrEqual(retry.giveUpAfter ?? Infinity);
        if (reason === 'retries_exhausted') expect(waits).toHaveLength(retry.delays.length);
        else {
          const latest = endedAt + planned(waits.length) * (1 + retry.jitter) + 1;
          expect(latest - START).toBeGreaterThan(retry.giveUpAfter);
        }
      }),
      { seed: 2, numRuns: 500 },
    );
  });

  test('no header gives a due time in the past or beyond the cap, and a success is final', () => {
    const header = fc.oneof(
      fc.string(),
      fc.bigInt().map(String),
      fc.date().map((date) => date.toUTCString()),
    );
    const fixed = { delays: [MINUTE], jitter: 0, giveUpAfter: null };
    fc.assert(
      fc.property(rules, header, (retry, retryAfter) => {
        const attempt = {
          progress: first,
          profile: { retry: { ...retry, ...fixed } },
          now: START,
          random: () => 0,
        };
        const { progress } = decideNextStep({
          ...attempt,
          outcome: { errorCode: 'http_429', status: 429, retryAfter },
        });
        expect(progress.dueAt).toBeGreaterThan(START);
        expect(progress.dueAt).toBeLessThanOrEqual(START + HOUR);
        expect(decideNextStep({ ...attempt, outcome: { status: 204, retryAfter } })).toEqual({
          kind: 'succeeded',
        });
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});
