import fc from 'fast-check';
import { OutOfSteps, SchemaAllowance } from './allowance';
import { matches, readPattern } from './pattern';

const finds = (pattern, text) => matches(pattern, text, new SchemaAllowance());

const { pattern } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('a', 'b', '.', '\\s', '\\w', '\\W', '\\d', '[^a]', '[a-c😀]', '😀', '\\p{L}'),
    tie('pattern').map((inner) => `(${inner})`),
  ),
  term: fc.oneof(
    { maxDepth: 3 },
    fc
      .tuple(tie('atom'), fc.constantFrom('', '', '*', '+', '?', '*?', '{2}', '{0,2}', '{2,}'))
      .map((parts) => parts.join('')),
    fc.constantFrom('^', '$', '\\b'),
    fc
      .tuple(fc.constantFrom('?=', '?!', '?<=', '?<!'), tie('pattern'))
      .map(([kind, inner]) => `(${kind}${inner})`),
  ),
  pattern: fc
    .array(fc.array(tie('term'), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((ways) => ways.map((terms) => terms.join('')).join('|')),
}));

test("a pattern means what it does to JavaScript's engine", () => {
  const unit = fc.constantFrom('a', 'a', 'b', '1', ' ', '\n', '\u00a0', '\u2028', 'é', '٣', '😀');
  const texts = fc.array(fc.string({ unit, maxLength: 5 }), { minLength: 8, maxLength: 8 });
  fc.assert(
    fc.property(pattern, texts, (source, samples) => {
      // Left to itself, V8 also tries an empty match between the halves of a surrogate pair.
      const native = new RegExp(`^[^]*?(?:${source})`, 'u');
      expect(samples.map((text) => finds(source, text))).toEqual(
        samples.map((text) => native.test(text)),
      );
    }),
    { seed: 12, numRuns: 400 },
  );
});

test.each([
  ['^\\d{4}\\-\\d{2}$', '2026-01', '2026-01\n'],
  ['^[\\w-.]+\\@\\p{L}+$', 'a-b.c@é', 'a@p{L}'],
  ['^{[a-z]+}$', '{a}', 'a'],
  ['\\Aab\\z', 'ab', 'Aabz'],
  ['(?i)^eur$', 'EUR', 'USD'],
  ['^(["\']).*\\1$', '"a"', '"a\''],
  ['^.{2,65535}$', 'ab', 'a'],
])('%s takes %j and not %j', (source, good, bad) => {
  expect([finds(source, good), finds(source, bad)]).toEqual([true, false]);
});

test.each(['(', '\\p{Nope}', '[[:alpha:]]', '\\Qa\\E', 'a++'])('%s is no pattern', (source) => {
  expect(() => readPattern(source)).toThrow('Invalid regular expression');
});

test.each(['^(\\w+\\s?)*$', '^(?=(a+)+$)', '(?<=^(a|a)*)b', '(a*)*b', '\\w+@'])(
  '%s gets its answer on a long text',
  (source) => expect(finds(source, `${'a'.repeat(100_000)}!`)).toBe(false),
);

test('a backreference that backtracks without end is stopped', () => {
  expect(() => finds('^(a+)+\\1$', `${'a'.repeat(60)}!`)).toThrow(OutOfSteps);
});
