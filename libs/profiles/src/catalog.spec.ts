import Ajv2020 from 'ajv/dist/2020';
import { catalogAsOpenApi, checkEventData, ProfileBook } from '.';

const schema = {
  required: ['lines'],
  additionalProperties: false,
  properties: {
    lines: { type: 'array', items: { $ref: '#/$defs/line' } },
    email: { format: 'email' },
  },
  $defs: { line: { properties: { 'a/b': { type: 'integer' } } } },
};
const draft7 = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  properties: { pair: { items: [{ type: 'string' }] } },
};
const event_types = [
  { name: 'orders/paid', schema, example: { lines: [{ 'a/b': 1 }] } },
  { name: 'old', schema: draft7 },
];
const book = new ProfileBook(
  new Map([
    ['shop', { event_types: event_types.slice(0, 1) }],
    ['flat', { extends: 'fellow', event_types: event_types.slice(0, 1) }],
    ['both', { event_types }],
  ]),
);

test.each([
  ['orders/paid', { lines: [] }, []],
  ['orders/paid', {}, ['data.lines']],
  ['orders/paid', { lines: [{}, { 'a/b': 'x' }] }, ['data.lines.1.a/b']],
  ['orders/paid', { lines: [], extra: 1 }, ['data.extra']],
  ['orders/paid', { lines: [], email: 'nobody' }, ['data.email']],
  ['old', { pair: [1] }, ['data.pair.0']],
])('%s with %j has faults at %j', (type, data, locations) => {
  expect(book.check('both', { event_types })).toEqual([]);
  const faults = checkEventData(book.get('both').eventTypes.get(type), data);
  expect(faults.map(({ location }) => location)).toEqual(locations);
});

/** Each webhook's example, and a validator that finds its schema by pointer in the document. */
function webhooksOf(name) {
  const document = catalogAsOpenApi(book.get(name));
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, 'catalog');
  return Object.entries(document.webhooks).map(([type, { post }]) => ({
    example: post.requestBody.content['application/json'].example,
    validate: ajv.getSchema(
      `catalog#/webhooks/${type.replace('/', '~1')}/post/requestBody/content/application~1json/schema`,
    ),
  }));
}

test.each([
  ['faylee', 4],
  ['faylee-legacy', 4],
  ['replaycore', 8],
  ['syncwords', 4],
  ['fellow', 4],
  ['shop', 1],
  ['flat', 1],
])('the OpenAPI for %s has %i webhooks, whose examples fit their schemas', (name, count) => {
  const verdicts = webhooksOf(name).map(({ example, validate }) => [
    validate(example),
    validate({}),
  ]);
  expect(verdicts).toEqual(Array(count).fill([true, false]));
});

test("a schema's own references still hold inside the OpenAPI document", () => {
  const [{ example, validate }] = webhooksOf('shop');
  expect(validate({ ...example, data: { lines: [{ 'a/b': 'x' }] } })).toBe(false);
});

test("fellow's action items, and nothing else, collapse for 30 seconds", () => {
  const windows = [...book.get('fellow').eventTypes.values()].map((type) => [
    type.name,
    type.collapseWindow,
  ]);
  expect(windows.filter(([, window]) => window)).toEqual([
    ['action_item.assigned', 30_000],
    ['action_item.completed', 30_000],
  ]);
});
