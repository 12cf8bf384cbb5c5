import Ajv2020 from 'ajv/dist/2020';
import fc from 'fast-check';
import {
  catalogAsOpenApi,
  checkEventData,
  ProfileBook,
  SchemaAllowance,
  standaloneSchema,
} from '.';

const bookOf = (documents) => new ProfileBook(new Map(Object.entries(documents)));
const catalog = (schema, definitions = {}) => ({
  definitions,
  event_types: [{ name: 'a', schema }],
});
const faultsIn = (document) => new ProfileBook().check('own', document);
const typeIn = (document) => bookOf({ own: document }).get('own').eventTypes.get('a');
const draft = (number) => `http://json-schema.org/draft-0${number}/schema#`;
const range = (length, item) => Array.from({ length }, (_, index) => item(index));

function judge(schema, definitions) {
  expect(faultsIn(catalog(schema, definitions))).toEqual([]);
  const type = typeIn(catalog(schema, definitions));
  return (data) => checkEventData(type, data).length === 0;
}

test('multipleOf is decimal arithmetic', () => {
  const cents = judge({ multipleOf: 0.01 });
  const prices = range(10_001, (count) => Number((count / 100).toFixed(2)));
  expect(prices.filter((price) => !cents(price))).toEqual([]);
  expect([-19.99, 1234567890123.45, 1e21, 1e308].every(cents)).toBe(true);
  expect([19.999, 0.001, 0.1 + 0.2, 1e-300, 19.990000000001].some(cents)).toBe(false);
  expect([0.15, 0.16].map(judge({ multipleOf: 0.05 }))).toEqual([true, false]);
  expect([3e-20, 3.5e-20].map(judge({ multipleOf: 1e-20 }))).toEqual([true, false]);
});

test.each([
  'http://json-schema.org/draft-04/schema#',
  'https://json-schema.org/draft-04/schema',
  'http://json-schema.org/draft-06/schema#',
  'https://json-schema.org/draft-07/schema',
  'https://json-schema.org/draft/2019-09/schema',
  'http://json-schema.org/draft/2020-12/schema#',
  'https://spec.openapis.org/oas/3.1/dialect/base',
  'http://json-schema.org/schema#',
])('the dialect %s is read', ($schema) => {
  expect([{ a: 1 }, {}].map(judge({ $schema, required: ['a'] }))).toEqual([true, false]);
});

const shared = {
  money: { type: 'number' },
  'line.json': { $id: 'https://shop.test/line', properties: { n: { $ref: '#/$defs/money' } } },
  tree: { properties: { kids: { items: { $ref: '#' } } }, additionalProperties: false },
};
const money = { $ref: '#/components/schemas/money' };

const FORMS = [
  [{ $schema: draft(4), minimum: 1, exclusiveMinimum: true }, 2, 1],
  [{ maximum: 1, exclusiveMaximum: false }, 1, 2],
  [{ items: [{ type: 'string' }], additionalItems: false }, ['a'], ['a', 1]],
  [{ dependencies: { a: ['b'], c: { required: ['d'] } } }, { a: 1, b: 1 }, { c: 1 }],
  [{ definitions: { a: { id: '#n', type: 'null' } }, items: { $ref: '#n' } }, [null], [1]],
  [{ id: 'http://a.test/s', type: 'array', items: { $ref: 's#' } }, [[]], [1]],
  [{ $dynamicAnchor: 'n', type: 'array', items: { $dynamicRef: '#n' } }, [[]], [1]],
  [{ ...money, nullable: true }, null, 'a'],
  [{ allOf: [money], nullable: true, example: 1, 'x-requierd': 1 }, null, 'a'],
  [{ oneOf: [money], nullable: true, discriminator: { propertyName: 'k' } }, null, 'a'],
  [{ type: 'string', enum: ['a'], nullable: true }, null, 'b'],
  [{ type: 'string', note: 'a', self: {}, tsAdditionalProperties: false, unit: 'm' }, 'a', 1],
  [{ $ref: '#/definitions/money' }, 1, 'a'],
  [{ $ref: '#/definitions/money', definitions: { money: { type: 'string' } } }, 'a', 1],
  [{ $ref: 'https://shop.test/line' }, { n: 1 }, { n: 'a' }],
  [{ $ref: '../common/line.json#/properties/n' }, 1, 'a'],
  [{ $ref: '#/$defs/tree' }, { kids: [{}] }, { kids: [{ b: 1 }] }],
  [
    { uniqueItems: true },
    [1, '1', [1], '[1]'],
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
  ],
];

test.each(FORMS)(
  '%j takes %j and not %j, here and as the catalog shows it',
  (schema, good, bad) => {
    expect([good, bad].map(judge(schema, shared))).toEqual([true, false]);
    const profile = bookOf({ own: catalog({ ...schema }, shared) }).get('own');
    const { components } = catalogAsOpenApi(profile);
    const exported = new Ajv2020({ strict: false }).compile({
      components,
      ...components.schemas.a,
    });
    expect([exported(good), exported(bad)]).toEqual([true, false]);
    const listed = standaloneSchema(profile, 'a').schema;
    expect([good, bad].map(judge(listed))).toEqual([true, false]);
  },
);

test.each([
  ['requierd', '"required"', { requierd: ['a'] }],
  ['properties.a.maxlength', '"maxLength"', { properties: { a: { maxlength: 1 } } }],
  [
    'allOf.0.additionalproperties',
    '"additionalProperties"',
    { allOf: [{ additionalproperties: 1 }] },
  ],
  ['items.tpye', '"type"', { items: { tpye: 'string' } }],
  ['min_items', '"minItems"', { min_items: 1 }],
  ['ref', '"$ref"', { ref: '#/definitions/a' }],
  ['regex', '"pattern"', { regex: 'a' }],
  ['$schema', 'draft-03', { $schema: draft(3) }],
  ['prefixItems', '2019-09', { $schema: draft(7), prefixItems: [{}] }],
  ['exclusiveMinimum', 'beside "minimum"', { exclusiveMinimum: true }],
  ['properties.a.required', 'list of names', { properties: { a: { required: true } } }],
  ['properties.required', 'a schema', { properties: { required: ['a'] } }],
  ['patternProperties.(', 'regular expression', { patternProperties: { '(': {} } }],
  ['$ref', '"#/definitions/constructor"', { $ref: '#/definitions/constructor' }],
])('%s is refused with %s', (place, words, schema) => {
  expect(faultsIn(catalog(schema))).toEqual([
    { location: `event_types.0.schema.${place}`, message: expect.stringContaining(words) },
  ]);
});

test('definitions are checked too, and inherited by name', () => {
  expect(faultsIn({ definitions: { a: { requierd: [] } } })).toMatchObject([
    { location: 'definitions.a.requierd' },
  ]);
  const book = bookOf({
    base: { definitions: { money: { type: 'number', minimum: 1 }, other: {} } },
    shop: { extends: 'base', event_types: [{ name: 'a', schema: money }] },
    text: { extends: 'shop', definitions: { money: { maximum: 0 } } },
  });
  const faults = (name) => checkEventData(book.get(name).eventTypes.get('a'), 0).length;
  expect([faults('shop'), faults('text')]).toEqual([1, 0]);
  expect(book.check('base', {})[0].message).toContain('would break the profile "shop"');
  expect(book.check('text', { extends: 'shop', definitions: { money: null } })).toHaveLength(1);
});

test('a stored schema that would now be refused works, and is in the way of no other profile', () => {
  const schema = {
    $schema: draft(7),
    requierd: ['a'],
    required: ['b'],
    unevaluatedProperties: false,
  };
  const book = bookOf({ base: {}, old: { extends: 'base', event_types: [{ name: 'a', schema }] } });
  const type = book.get('old').eventTypes.get('a');
  expect([{ b: 1 }, {}].map((data) => checkEventData(type, data).length)).toEqual([0, 1]);
  expect(book.check('base', { timeout: '1s', definitions: { a: {} } })).toEqual([]);
  expect(book.check('child', { extends: 'old', definitions: { a: {} } })).toEqual([]);
});

describe('work', () => {
  const doubling = (keyword, last) =>
    Object.fromEntries([
      ...range(60, (n) => [
        `d${n}`,
        { [keyword]: range(2, () => ({ $ref: `#/$defs/d${n + 1}` })) },
      ]),
      ['d60', last],
    ]);
  const first = { $ref: '#/$defs/d0' };
  const evil = '^(\\w+\\s?)*$';
  const text = `${'a'.repeat(5000)}!`;

  test.each([
    ['unique objects', { uniqueItems: true }, {}, range(20_000, (id) => ({ id, a: 'b' })), []],
    ['a pattern', { pattern: evil }, {}, text, ['must match pattern']],
    ['patternProperties', { patternProperties: { [evil]: false } }, {}, { [text]: 1 }, []],
    ['propertyNames', { propertyNames: { pattern: evil } }, {}, { [text]: 1 }, ['allowed name']],
    ['a format', { format: 'url' }, {}, `http://${'a:'.repeat(20_000)} `, ['format']],
    [
      'an enum',
      { items: { enum: range(20_000, (n) => [n]) } },
      {},
      range(20_001, (n) => [n]),
      ['19980 more'],
    ],
    ['nested anyOf', first, doubling('anyOf', { type: 'null' }), {}, ['anyOf']],
    ['nested allOf', { ...first, unevaluatedProperties: false }, doubling('allOf', {}), {}, []],
  ])('%s gets a true answer', (_, schema, definitions, data, messages) => {
    expect(faultsIn(catalog(schema, definitions))).toEqual([]);
    expect(checkEventData(typeIn(catalog(schema, definitions)), data)).toMatchObject(
      messages.map((words) => ({ message: expect.stringContaining(words) })),
    );
  });

  test('the events of a request share one allowance, and an ordinary one passes after it is spent', () => {
    const type = typeIn(catalog({ pattern: '^(a+)+\\1$|^b+$' }));
    const plain = typeIn(catalog({ pattern: '^b+$' }));
    const allowance = new SchemaAllowance();
    const faults = range(50, () => checkEventData(type, `${'a'.repeat(60)}!`, 61, allowance));
    expect(new Set(faults.map(([{ message }]) => message))).toEqual(
      new Set([expect.stringContaining('too much work')]),
    );
    expect(allowance.left).toBeLessThan(0);
    expect(checkEventData(plain, 'bbb', 3, allowance)).toEqual([]);
  });
});

test('generated schemas judge generated data as Ajv does', () => {
  const name = fc.constantFrom('a', 'b', 'ab');
  const count = fc.nat(2);
  const { value, schema } = fc.letrec((tie) => {
    const inner = tie('schema');
    const some = fc.array(inner, { minLength: 1, maxLength: 3 });
    const members = fc.dictionary(name, inner, { noNullPrototype: true });
    const keywords = Object.entries({
      type: fc.constantFrom('object', 'array', 'string', 'integer', ['number', 'null']),
      const: tie('value'),
      pattern: fc.constantFrom('^a', 'b$'),
      required: fc.uniqueArray(name),
      dependentRequired: fc.dictionary(name, fc.uniqueArray(name)),
      uniqueItems: fc.boolean(),
      ...Object.fromEntries([
        ...'minimum exclusiveMaximum maxLength minItems maxProperties'
          .split(' ')
          .map((it) => [it, count]),
        ...'not if then else items additionalProperties propertyNames'
          .split(' ')
          .map((it) => [it, inner]),
        ...'allOf anyOf oneOf'.split(' ').map((it) => [it, some]),
        ...'properties patternProperties dependentSchemas'.split(' ').map((it) => [it, members]),
      ]),
    }).map(([keyword, each]) => fc.tuple(fc.constant(keyword), each));
    return {
      value: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(null, true, 0, 1, 1.5, 2, 'a', 'ab', '😀😀'),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(name, tie('value'), { noNullPrototype: true }),
      ),
      schema: fc.oneof({ maxDepth: 3 }, fc.boolean(), {
        weight: 6,
        arbitrary: fc.array(fc.oneof(...keywords), { maxLength: 4 }).map(Object.fromEntries),
      }),
    };
  });
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  fc.assert(
    fc.property(schema, fc.array(value, { minLength: 10 }), (part, values) => {
      const theirs = ajv.compile({ allOf: [part] });
      expect(values.map(judge({ allOf: [part] }))).toEqual(values.map((each) => theirs(each)));
    }),
    { seed: 12, numRuns: 200 },
  );
});

test.each([
  [{ prefixItems: [{}], unevaluatedItems: false }, [1], [1, 2]],
  [{ contains: { const: 1 }, maxContains: 1, unevaluatedItems: { const: 2 } }, [2, 1], [1, 3]],
  [{ contains: { const: 1 }, minContains: 2 }, [1, 1], [1, 2]],
  [
    {
      anyOf: [{ properties: { a: { const: 1 } } }, { properties: { b: {} } }],
      unevaluatedProperties: false,
    },
    { a: 1, b: 1 },
    { a: 2, b: 1 },
  ],
  [{ format: 'date', formatMinimum: '2026-01-01' }, '2026-01-01', '2025-12-31'],
  [{ format: 'int32' }, 1, 2 ** 31],
  [{ format: 'url' }, 'https://Example.com/a', 'example.com'],
  [{ required: ['constructor'] }, { constructor: 1 }, {}],
])('%j takes %j and not %j', (schema, good, bad) => {
  expect([good, bad].map(judge(schema))).toEqual([true, false]);
});
