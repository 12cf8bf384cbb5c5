import fc from 'fast-check';
import { atOnce, compileFilter, parseFilterData } from '.';

function run(text: string, data: unknown): { verdict: boolean; turns: number } {
  const work = compileFilter(text)(data);
  for (let turns = 1; ; turns++) {
    const turn = work.next();
    if (turn.done) return { verdict: turn.value, turns };
  }
}

const times = <Item>(length: number, item: (at: number) => Item): Item[] =>
  Array.from({ length }, (_, at) => item(at));
const membersOf = (count: number) => Object.fromEntries(times(count, (at) => [`k${at}`, at]));

const large = {
  lines: times(100_000, (at) => ({ sku: `s${at}` })),
  counts: times(100_000, (at) => at),
  copy: times(100_000, (at) => at),
  nested: [times(100_000, (at) => at)],
  thirds: times(20_000, () => 0.3333333333),
  members: membersOf(30_000),
  twin: membersOf(30_000),
  text: `${'a😀'.repeat(200_000)}end`,
};

test.each([
  ["lines[?sku == 'none']", false],
  ["lines[?sku == 's99999']", true],
  ["lines[?starts_with(missing, 'a')]", false],
  ["contains(lines[*].sku, 'none')", false],
  ['counts != @.copy', false],
  ['members != @.twin', false],
  ['contains(nested, @.copy)', true],
  ['length(nested[]) != `100000`', false],
  ['counts[::-1] | [0] != `99999`', false],
  ['max(counts) != `99999` || min(members.*) != `0`', false],
  ['sum(counts) != `4999950000`', false],
  ['sum(thirds) != `6666.666666`', false],
  ['length(text) != `400003`', false],
  ["!starts_with(text[::-1], 'dne😀a')", false],
  ["contains(text, 'ae')", false],
  ["ends_with(lower(upper(text)), 'END')", false],
  ['lower(upper(text)) == @.text', true],
])('on large data, %s takes turns and is %s', (text, expected) => {
  const { verdict, turns } = run(text, large);
  expect(verdict).toBe(expected);
  expect(turns).toBeGreaterThan(2);
});

test('evaluations that take turns with each other go as they do alone', () => {
  const text = "lines[?sku == 's99999']";
  const inputs = [large, { lines: large.lines.slice(0, -1) }];
  const filter = compileFilter(text);
  const runs = inputs.map((data) => ({ work: filter(data), turns: 0, verdict: undefined }));
  while (runs.some(({ verdict }) => verdict === undefined)) {
    for (const each of runs.filter(({ verdict }) => verdict === undefined)) {
      each.turns += 1;
      each.verdict = each.work.next().value;
    }
  }
  expect(runs.map(({ verdict }) => verdict)).toEqual([true, false]);
  expect(runs).toMatchObject(inputs.map((data) => run(text, data)));
});

test.each<[string, (size: number) => unknown]>([
  [
    'contains(a, @.b)',
    (size) => ({ a: 'a'.repeat(4 * size), b: `${'a'.repeat(size)}b${'a'.repeat(size)}` }),
  ],
  ['contains(a, @.b)', (size) => ({ a: times(size, () => ({})), b: membersOf(size) })],
  [
    "max(a) == 'b'",
    (size) => ({
      a: [`2026-01-01T00:00:00.${'1'.repeat(size)}Z`, ...times(size, () => '2025-01-01')],
    }),
  ],
  ['sum(a) < `0`', (size) => parseFilterData(`{"a": [${'7'.repeat(size)}${',1'.repeat(size)}]}`)],
])('the turns of %s grow only in step with the data (%#)', (text, dataOf) => {
  const [small, big] = [run(text, dataOf(20_000)), run(text, dataOf(80_000))];
  expect([small.verdict, big.verdict]).toEqual([false, false]);
  expect(big.turns).toBeLessThanOrEqual(5 * small.turns);
});

test('a part of any length is found wherever it is in a text', () => {
  const filter = compileFilter('contains(text, @.part)');
  const runs = fc
    .array(fc.constantFrom('a', 'ab', 'a'.repeat(20)), { maxLength: 9 })
    .map((all) => all.join(''));
  fc.assert(
    fc.property(fc.integer({ min: 8100, max: 8200 }), runs, runs, runs, (lead, one, two, part) => {
      const text = 'c'.repeat(lead) + one + two;
      expect(atOnce(filter({ text, part }))).toBe(text.includes(part));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
