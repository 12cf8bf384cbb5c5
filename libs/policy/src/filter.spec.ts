import { search } from '@jmespath-community/jmespath';
import { ProfileBook } from '@hookjet/profiles';
import fc from 'fast-check';
import { atOnce, checkFilter as checkFor, compileFilter, parseFilterData } from '.';
import { isTrue } from './filter-values';

const checkFilter = (text) =>
  checkFor(text, { profile: { eventTypes: null }, eventTypes: ['a.b'] });

const judge = (text: string) => {
  const filter = compileFilter(text);
  return (data: unknown) => atOnce(filter(data));
};

const order = {
  status: 'paid',
  amount: 250,
  discount: 0,
  note: '',
  gift: false,
  created: '2026-03-01T01:00:00+02:00',
  prices: [0.1, 0.2],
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
  ["starts_with(missing, 'x') || amount > `1`", true],
  ["!starts_with(missing, 'x')", false],
  ['!customer.verified', true],
  ['!customer.email', false],
  ['!!customer.email', true],
  ['!lines[?quantity > `4`] && !lines[0].gift', true],
  ["!(status == 'void')", true],
  ["status > 'open' && 'sent' >= status", true],
  ["created > '2026-01-01'", true],
  ["created < '2026-03-01'", true],
  ["created > '2026-02-28T23:30:00Z'", false],
  ["created >= '2026-02-28 23:00' && created < '2026-02-28T23:00:00.000001Z'", true],
  ['amount > @.discount', true],
  ['lines[0].quantity < lines[1].quantity', true],
  ["!@.data.region && tags == ['eu', 'b2b']", true],
  ['sum(prices) == `0.3` && avg(prices) == `0.15`', true],
  ["status[:2] == 'pa' && length(tags[::-1]) == `2`", true],
  ["amount > `1` && amount < `999` && status != 'a' && status != 'b'", true],
  ["contains(keys(customer), 'email') && type(note) == 'string'", true],
  ['status != previous.status', true],
  ["!contains(labels || `[]`, 'spam') && length(keys(extra || `{}`)) == `0`", true],
  ["(lines[?sku == 'b'] | length(@) > `0`) && status == 'paid'", true],
  ["status == 'paid' && tags | length(@) > `1` && length(@) < `3`", true],
  ['customer | email && !verified', true],
  ["(lines[?sku == 'b'])[0].quantity == `4`", true],
  ["lines[?sku == 'b'] | [0].quantity == `4`", true],
];

test.each(VERDICTS)('%s is %s', (text, verdict) => {
  expect(checkFilter(text)).toBeUndefined();
  expect(compileFilter(text)(order).next()).toEqual({ done: true, value: verdict });
});

test.each([
  [' ', 'empty'],
  ['amount >', 'a filter looks like'],
  ['amount > 100', 'did you mean: amount > `100`'],
  ["status = 'paid'", "did you mean: status == 'paid'"],
  ["a === 'x and y' AND not b or c <> 1.5", "did you mean: a == 'x and y' && !b || c != `1.5`"],
  ["status in ['a', 'b']", "did you mean: contains(['a', 'b'], status)"],
  ['created > 2026-01-01', "did you mean: created > '2026-01-01'"],
  ['status == `paid`', "did you mean: status == 'paid'"],
  ['status == ‘paid’', "did you mean: status == 'paid'"],
  ["first-name == 'a'", `did you mean: "first-name" == 'a'`],
  ["$.lines.0.sku == 'a'", "did you mean: lines[0].sku == 'a'"],
  ["!status == 'void'", "write status != 'void'"],
  ['!customer.age > `17`', 'write customer.age <= `17`'],
  ['status == paid', "'paid', or write @.paid"],
  ['kind == invoice.paid', "'invoice.paid'"],
  ['lines[?sku != abc]', "'abc'"],
  ['gift == True', '`true`'],
  ['None != note', '`null`'],
  ['contains(tags, "urgent")', "'urgent'"],
  ['starts_with(status, p)', "'p'"],
  ['contains(["a"], status)', 'single quotes'],
  ["contains('urgent', tags)", "write contains(tags, 'urgent')"],
  ["contains(tags, ['a', 'b'])", 'for each'],
  ["amount > '100'", 'amount > `100`'],
  ["'9.5' <= amount", 'amount >= `9.5`'],
  ["length(tags) == '2'", 'write `2`'],
  ["created > '31/01/2026'", 'ISO 8601'],
  ["data.region == 'EU'", 'write region'],
  ["type == 'a.b'", 'event_types'],
  ["'status' == 'paid'", 'two fixed values'],
  ["status == 'a' || 'b'", 'whole comparison'],
  ["status == ('a' || 'b')", 'contains('],
  ["tags | length(@) > `0` && status == 'a'", 'parentheses: (tags | length(@) > `0`)'],
  ["status == 'a' || tags | length(@) > `0`", 'parentheses: (tags | length(@) > `0`)'],
  ["lines[?a] | [0].b == 'c' || gift", "parentheses: (lines[?a] | [0].b == 'c')"],
  ["lines[?sku == 'a'][0]", "write (lines[?sku == 'a'])[0]"],
  ["lines[?sku == 'a'][0].quantity > `1`", "write (lines[?sku == 'a'])[0].quantity"],
  ['!length(tags) > `0`', 'write length(tags) <= `0`'],
  ['!length(tags)', 'write length(tags) == `0`'],
  ["contains('urgent', issue.tags)", "write contains(issue.tags, 'urgent')"],
  ['ends_with(email, example.com)', "'example.com'"],
  ["amount > '$1,000'", 'amount > `1000`'],
  ["amount > '9,99 €'", 'amount > `9.99`'],
  ["rate > '.5'", 'rate > `0.5`'],
  ["zip > '01000'", 'to_number(zip) > `1000`'],
  ["created >= '2026'", "'2026-01-01' if it is a time"],
  ["created > 'Jan 1, 2026'", 'ISO 8601'],
  ["created > 'now-7d'", 'ISO 8601'],
  ["status == 'a' | status == 'b'", 'write ||'],
  ["status == 'a' && gift && status == 'b'", 'did you mean ||'],
  ["status != 'a' || status != 'b'", 'did you mean &&'],
  ['amount > `9` && amount < `5`', 'never hold together'],
  ['`1` < amount < `9`', 'join two comparisons'],
  ['amount > `null`', 'only numbers and texts'],
  ['length(tags)', 'length(tags) > `0`'],
  ['length(tags) >= `0`', 'never below zero'],
  ["lines[*].sku == 'a'", "contains(lines[*].sku, 'a')"],
  ["lower(status) == 'Paid'", "write 'paid'"],
  ["type(status) == 'text'", "'string'"],
  ['starts_with(status, `1`)', 'where it takes text'],
  ['abs(lower(status)) > `1`', 'where it takes a number'],
  ['sum(keys(customer)) > `1`', 'must be a number'],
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
  [`not_null(${'tags[1:], '.repeat(20)}tags)`, 'lists at once'],
  [`${'a[1:] == ('.repeat(20)}a[1:]${')'.repeat(20)}`, 'lists at once'],
  ['join(status, tags)', 'cannot call join()'],
])('filter %# is refused with its cause', (text, cause) => {
  expect(checkFilter(text)).toContain(cause);
});

test('no data makes a filter throw, and no text makes the check throw', () => {
  const filters = VERDICTS.map(([text]) => judge(text));
  const odd = fc.dictionary(fc.constantFrom(...Object.keys(order)), fc.jsonValue());
  fc.assert(
    fc.property(fc.oneof(odd, fc.jsonValue()), fc.string(), (data, text) => {
      expect(filters.every((filter) => typeof filter(data) === 'boolean')).toBe(true);
      if (!checkFilter(text)) expect(typeof judge(text)(data)).toBe('boolean');
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ['id == `9007199254740992`', '9007199254740993', false],
  ['id == `9007199254740993`', '9007199254740992', false],
  ['id == `9007199254740993`', '9007199254740993.0', true],
  ['id > `9007199254740992`', '9007199254740993', true],
  ['id < `-9007199254740992`', '-9007199254740993', true],
  ['id > `0.1`', '0.10000000000000000001', true],
  ['id == `100`', '1e2', true],
  ['id == `2e300` && id > `1e300`', '20e299', true],
  ['id.a == `1e300` && id.b[1] < `-1e400`', '{"b": [1e400, -2E+400], "a": 1e300}', true],
  ['id."__proto__" == `1e400`', '{"__proto__": 1e400}', true],
  ['id > `1e400`', '2e400', true],
  ['id > `0`', '1e-400', true],
  ['contains(`[1, 9007199254740993]`, id)', '9007199254740992', false],
  ['contains(id, `9007199254740993`)', '[1, 9007199254740993]', true],
  ['max(id) == `9007199254740993`', '[9007199254740992, 9007199254740993]', true],
  ['min(id) == `9007199254740993`', '[9007199254740994, 9007199254740993]', true],
  ['sum(id) == `9007199254740993`', '[9007199254740992, 1]', true],
  ['floor(abs(id)) == `9007199254740993`', '-9007199254740993.5', true],
  ['ceil(id) == `1`', '1e-400', true],
  ['to_number(id) == `9007199254740992`', '"9007199254740993"', false],
  [`id == 'a":9007199254740993'`, '"a\\":9007199254740993"', true],
  ["id && !id.digits && type(id) == 'number'", '9007199254740993', true],
  ['sum(id) < `0`', '[1e999999999, 1]', false],
  ['sum(id) > `1e999`', `[1e${'9'.repeat(400)}, 0, 1]`, true],
  ['sum(id) == `1e-300`', '[1e300, 1e-300, 0, -1e300]', true],
  ['avg(id) == `1e-999999999`', '[2e-999999999, 0]', true],
  ['ceil(id) == `1e20`', '99999999999999999999.5', true],
  ['floor(id) == `-12345678901234567900`', '-12345678901234567899.5', true],
  ['ceil(id) == `0`', '-1e-400', true],
])('%s on %s is %s', (text, id, verdict) => {
  expect(checkFilter(text)).toBeUndefined();
  expect(judge(text)(parseFilterData(`{"id": ${id}}`))).toBe(verdict);
});

describe('with schemas', () => {
  const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
  const text = { type: 'string' };
  const document = {
    definitions: { customer: object({ email: text }, { additionalProperties: false }) },
    event_types: [
      {
        name: 'order.paid',
        schema: object({
          amount: { type: 'integer' },
          limit: { type: 'number' },
          zip: text,
          status: { enum: ['paid', 'open'] },
          customer: { allOf: [{ $ref: '#/definitions/customer' }], nullable: true },
          tags: { type: 'array', items: text },
          lines: { type: 'array', items: object({ sku: text }) },
          metadata: { type: 'object' },
          data: object({ region: text }),
        }),
      },
      { name: 'order.sent', schema: { oneOf: [object({ carrier: text, status: text })] } },
      { name: 'other' },
    ],
  };
  const profile = new ProfileBook(new Map([['shop', document]])).get('shop');
  const check = (filter, eventTypes = ['order.paid']) => checkFor(filter, { profile, eventTypes });

  test.each([
    'amount > limit',
    "zip == '10115' && status == 'open' && customer == `null`",
    "contains(tags, 'a') && lines[?sku == 'a'] && contains(lines[*].sku, 'b')",
    "metadata.any.thing && data.region == 'EU'",
    '@.margin > `1` && @.lines[0].extra',
  ])('%s is taken', (filter) => expect(check(filter)).toBeUndefined());

  test.each([
    ['amuont > `1`', 'did you mean amount?'],
    ['total > `1`', 'it has amount, limit'],
    ['customer.Email', 'did you mean email?'],
    ['@.customer.phone', 'it has email'],
    ['"customer.email"', 'without the quotes'],
    ["lines[?skew == 'a']", 'an item of lines'],
    ["lines.sku == 'a'", 'lines[*].sku'],
    ['tags.length > `0`', 'length(tags)'],
    ["tags == 'a'", "contains(tags, 'a')"],
    ["amount == '100'", 'write `100`'],
    ['zip == `10115`', 'single quotes'],
    ["status == 'Paid'", "did you mean 'paid'?"],
    ["contains(['open', 'void'], status)", "it can be 'paid', 'open'"],
    ['contains(tags, `1`)', 'which is text'],
    ["starts_with(amount, '1')", 'where it takes text'],
  ])('%s is refused with %s', (filter, mend) => expect(check(filter)).toContain(mend));

  test('a name or a value is good if any subscribed type may have it', () => {
    expect(check('carrier')).toContain('does not have');
    expect(check("carrier && amount && status == 'lost'", ['order.*'])).toBeUndefined();
    expect(check('anything', ['order.*'])).toContain('does not have');
    expect(check('anything', [])).toBeUndefined();
  });
});

test('generated filters select what the JMESPath library selects, and are checked without a fault', () => {
  const step = fc.constantFrom(
    ...[
      '.a',
      '.b',
      '[0]',
      '[-1]',
      '[*]',
      '[]',
      '.*',
      '[1:]',
      '[::-1]',
      '[-3:2]',
      '[?a]',
      '[?@ > `0`]',
      ' | a',
    ],
  );
  const path = fc.array(step, { maxLength: 3 }).map((steps) => `a${steps.join('')}`);
  const value = fc.oneof(
    { weight: 3, arbitrary: path },
    fc.constantFrom('`1`', '`null`', '`true`'),
    fc.tuple(fc.constantFrom('not_null', 'type'), path).map(([name, of]) => `${name}(${of})`),
  );
  const filter = fc.tuple(value, fc.constantFrom('==', '!=', '&&', '||', '&& `0` <'), value);
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, false, 0, 1, '', 'abc'),
      fc.array(tie('json'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b'), tie('json')),
    ),
  }));
  fc.assert(
    fc.property(filter, json, (parts, a) => {
      const text = parts.join(' ');
      expect(judge(text)({ a })).toBe(isTrue(search({ a }, text)));
      expect(checkFilter(text) ?? '').toEqual(expect.any(String));
    }),
    { seed: 12, numRuns: 1000 },
  );
});
