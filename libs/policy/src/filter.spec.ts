import fc from 'fast-check';
import { checkFilter, compileFilter } from '.';

const order = {
  status: 'paid',
  amount: 250,
  discount: 0,
  note: '',
  gift: false,
  tags: ['eu', 'b2b'],
  customer: { email: 'Ann@Example.test', 'first name': 'Zoë' },
  lines: [
    { sku: 'a', quantity: 1 },
    { sku: 'b', quantity: 4 },
  ],
};

const VERDICTS: [string, boolean][] = [
  ["status == 'paid' && amount > `100`", true],
  ["status != 'paid' || amount <= `100`", false],
  ["contains(['paid', 'sent'], status)", true],
  ['contains(`["open"]`, status)', false],
  ["contains(tags, 'eu')", true],
  ["ends_with(lower(customer.email), '@example.test')", true],
  ['customer."first name" == \'Zoë\'', true],
  ['lines[?quantity > `3`]', true],
  ['lines[?quantity > `4`]', false],
  ['sum(lines[*].quantity) == `5`', true],
  ["lines[-1].sku == 'b'", true],
  ['gift == `false`', true],
  ['discount', true],
  ['note', false],
  ['missing.deeper', false],
  ['!missing', true],
  ['constructor', false],
  ['status > `1`', false],
  ["starts_with(missing, 'x')", false],
  ["starts_with(missing || '', 'x') || amount", true],
];

test.each(VERDICTS)('%s is %s', (text, verdict) => {
  expect(checkFilter(text)).toBeUndefined();
  expect(compileFilter(text)(order)).toBe(verdict);
});

test.each([
  [' ', 'empty'],
  ['amount > 100', 'a filter looks like'],
  ["status = 'paid'", '"=="'],
  ['status == "paid"', 'single quotes'],
  ['gift == true', 'backticks'],
  ["status == 'paid", 'never closed'],
  ['length(a, b)', '1 argument'],
  ['not_null()', 'at least 1'],
  ['tags[::0]', 'step of 0'],
  ['a'.repeat(1025), '1024'],
  ['[@, @] | [@, @]', 'no multi-select'],
  ['{a: @, b: @}', 'no multi-select'],
  ['lines[?$.lines]', '"$"'],
  ['let $x = lines in lines[?$x]', 'let'],
  ["tags[*].['a', 'b'][]", 'only in a comparison'],
  ['tags[*].not_null(`[1, 2]`)[]', 'only in a comparison'],
  ['pad_left(status, `999999999`)', 'cannot call pad_left()'],
  ['join(status, tags)', 'cannot call join()'],
])('filter %# is refused with its cause', (text, cause) => {
  expect(checkFilter(text)).toContain(cause);
});

test('an event that is too large to judge gets through, and the next is judged as usual', () => {
  const filter = compileFilter("lines[?sku == 'none']");
  const withLines = (length) => ({ lines: Array.from({ length }, () => ({ sku: 'a' })) });
  expect(filter(withLines(100_000))).toBe(true);
  expect(filter(withLines(30_000))).toBe(false);
});

test('comparing large values is charged in full', () => {
  const big = () => ({ inner: Array(200_000).fill(1) });
  expect(compileFilter('before != after')({ before: big(), after: big() })).toBe(true);
  expect(compileFilter('before != after')({ before: order, after: { ...order } })).toBe(false);
});

test('no data makes a filter throw, and no text makes the check throw', () => {
  const filters = VERDICTS.map(([text]) => compileFilter(text));
  const odd = fc.dictionary(fc.constantFrom(...Object.keys(order)), fc.jsonValue());
  fc.assert(
    fc.property(fc.oneof(odd, fc.jsonValue()), fc.string(), (data, text) => {
      expect(filters.every((filter) => typeof filter(data) === 'boolean')).toBe(true);
      if (!checkFilter(text)) expect(typeof compileFilter(text)(data)).toBe('boolean');
    }),
    { seed: 1, numRuns: 300 },
  );
});
