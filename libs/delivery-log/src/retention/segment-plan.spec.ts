import { expiresByRow, type Measured, runsToRewrite, spanFor } from './segment-plan';

const [MINUTE, DAY] = [60_000, 86_400_000];
const MB = 2 ** 20;

test.each([
  [[32 * DAY], 2 * DAY],
  [[12 * DAY, 32 * DAY], 1.5 * DAY],
  [[7 * DAY, 30 * DAY], (30 * DAY) / 32],
  [[2 * MINUTE], 7500],
  [[1], 5000],
  [[MINUTE, 3200 * DAY], 100 * DAY],
])('retentions of %j ms have segments of %i ms', (retentions, span) => {
  expect(spanFor(retentions)).toBe(span);
});

describe("a day's segment", () => {
  const segment = { id: 1, starts: 0, ends: DAY };

  test.each([
    ['is left alone before anything in it has expired', MINUTE, MINUTE, false, false],
    ['loses a short retention row by row', MINUTE, 2 * MINUTE, false, true],
    ['waits to be dropped for a long one', 30 * DAY, 31.5 * DAY, false, false],
    ['does not wait once it has been passed over', 30 * DAY, 31.5 * DAY, true, true],
    ['does not wait for over a seventh of the retention', 30 * DAY, 36 * DAY, false, true],
  ])('%s', (_, retention, now, stays, byRow) => {
    expect(expiresByRow(segment, retention, { now, stays })).toBe(byRow);
  });
});

describe('segments whose time is up', () => {
  const idsOfRuns = (...sizes: [megabytes: number, kept: number][]) => {
    const due = sizes.map(([bytes, kept], id): Measured => ({
      ...{ id, starts: id, ends: id + 1 },
      ...{ bytes: bytes * MB, keptBytes: kept * MB },
    }));
    return runsToRewrite(due).map((run) => run.map(({ id }) => id));
  };

  test('are dropped, however large, when little in them is kept', () => {
    expect(idsOfRuns([50_000, 0], [50_000, 3])).toEqual([[0, 1]]);
  });

  test('stay when most is kept, or more than a few seconds could copy', () => {
    expect(idsOfRuns([100, 90], [5000, 200])).toEqual([]);
  });

  test('do not have a large remainder copied again for a small one', () => {
    expect(idsOfRuns([60, 60], [900, 1])).toEqual([[1]]);
  });

  test('leave few remainders behind, when each has deliveries that wait for good', () => {
    let remainders: number[] = [];
    for (let day = 0; day < 100; day++) {
      const kept = [...remainders, 1];
      const runs = idsOfRuns(...remainders.map((size): [number, number] => [size, size]), [900, 1]);
      const joined = runs.map((run) => run.reduce((sum, id) => sum + kept[id], 0));
      remainders = [...kept.filter((_, id) => !runs.flat().includes(id)), ...joined];
      expect(remainders.length).toBeLessThan(7);
    }
    expect(remainders.reduce((sum, size) => sum + size)).toBe(100);
  });
});
