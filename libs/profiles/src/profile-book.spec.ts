import { ProfileBook } from '.';

const builtIn = new ProfileBook();
const bookOf = (documents) => new ProfileBook(new Map(Object.entries(documents)));

test.each(builtIn.names())(
  '%s is valid, and reads back as a document that means the same',
  (name) => {
    const document = builtIn.document(name);
    expect(builtIn.check('copy', document)).toEqual([]);
    expect(bookOf({ copy: document }).document('copy')).toEqual({
      ...document,
      extends: document.extends ?? 'standard',
    });
  },
);

test('objects merge, lists replace and null clears, through any number of parents', () => {
  const book = bookOf({
    quick: { extends: 'fellow', retry: { delays: ['200ms', '1.5s'] }, log_retention: '90d' },
    open: {
      extends: 'quick',
      rate_limit: null,
      event_types: null,
      disable_after: { period: '2s' },
    },
  });
  expect(book.get('open')).toMatchObject({
    lineage: ['open', 'quick', 'fellow', 'standard'],
    retry: { delays: [200, 1500], jitter: 0 },
    disableAfter: { failures: 1, counts: 'attempts', period: 2000 },
    rateLimit: null,
    eventTypes: null,
    verifyUrlTimeout: 10_000,
  });
  expect(book.dependants('fellow')).toEqual(['quick', 'open']);
  expect(book.longestRetention).toBe(90 * 86_400_000);
  expect(book.get('constructor')).toBeUndefined();
});

test('a header is replaced or dropped whatever its letter case', () => {
  const book = bookOf({ own: { headers: { 'USER-AGENT': 'Acme', 'Webhook-Id': null } } });
  expect(book.get('own').headers.map(([name]) => name)).toEqual([
    'content-type',
    'USER-AGENT',
    'webhook-timestamp',
    'webhook-signature',
  ]);
});

test('a shorter schedule shortens the wait for the next round too', () => {
  const book = bookOf({ quick: { extends: 'syncwords', retry: { delays: ['300ms'] } } });
  expect(['syncwords', 'quick'].map((name) => book.get(name).unansweredBackoff)).toEqual([
    30_000, 300,
  ]);
});

const typed = (more) => ({ event_types: [{ name: 'a.b', ...more }] });
const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`);

test.each([
  ['body', 'JSON object', []],
  ['extends', 'no profile named "nope"', { extends: 'nope' }],
  ['extends', 'cycle', { extends: 'own' }],
  ['extends', 'name of a profile', { extends: 7 }],
  ['retries', 'not a known field', { retries: 3 }],
  ['__proto__', 'not a known field', JSON.parse('{"__proto__":{"timeout":"1s"}}')],
  ['retry.backoff', 'not a known field', { retry: { backoff: 2 } }],
  ['retry.delays.1', 'a duration', { retry: { delays: ['1s', 'soon'] } }],
  ['retry.delays.0', 'repeats', { retry: { delays: ['0s'], repeat_last: true } }],
  ['retry.jitter', '<= 1', { retry: { jitter: 1.5 } }],
  ['timeout', 'a duration', { timeout: 15 }],
  ['timeout', 'from 1ms', { timeout: '0s' }],
  ['timeout', 'a duration', { timeout: null }],
  ['concurrency', 'too large', JSON.parse('{"concurrency":1e999}')],
  ['rate_limit', '>= 0.0001', { rate_limit: 0 }],
  ['verify_url', 'boolean', { verify_url: '10s' }],
  ['disable_after.counts', '"attempts", "deliveries"', { disable_after: { counts: 'days' } }],
  [
    'disable_after.period',
    'required',
    { extends: 'syncwords', disable_after: { failures: 1, counts: 'attempts' } },
  ],
  ['headers.a b', 'header name', { headers: { 'a b': 'c' } }],
  ['headers.Content-Length', 'HTTP client', { headers: { 'Content-Length': '1' } }],
  ['headers.x', 'printable ASCII', { headers: { x: 'a\r\nb: c' } }],
  ['headers.x', 'cannot use {secret}', { headers: { x: '{secret}' } }],
  ['headers', '{signature}', { headers: { 'webhook-signature': null } }],
  ['signature.content', '{body}', { signature: { content: '{timestamp}' } }],
  ['signature.content', 'cannot use {signature}', { signature: { content: '{signature}{body}' } }],
  ['secret.length', 'multiple of 4', { secret: { length: 30 } }],
  ['ids.event.format', 'one of', { ids: { event: { format: 'integer' } } }],
  ['envelope', 'exactly once', { envelope: { data: null } }],
  ['envelope', '"data" and "..."', { envelope: { '...': '{data}' } }],
  ['envelope.a.0', 'cannot use {constructor}', { envelope: { a: ['{constructor}'] } }],
  ['envelope....', 'must be "{data}"', { envelope: { '...': 'x' } }],
  ['workspace_envelope', 'exactly once', { workspace_envelope: { again: '{data}' } }],
  [
    'test_event.data.scope',
    'flat envelope',
    { extends: 'fellow', test_event: { data: { scope: 1 } } },
  ],
  ['description', 'NUL', { description: 'a\0' }],
  ['description', 'surrogate', { description: '\ud800' }],
  [`envelope${'.a'.repeat(64)}`, 'deep', { envelope: nested(5000) }],
  ['event_types.0.name', 'letters', typed({ name: 'a b' })],
  ['event_types.0.name', 'test_event', typed({ name: 'webhook.test' })],
  ['event_types.1.name', 'twice', { event_types: [{ name: 'a' }, { name: 'a' }] }],
  ['event_types.0.schema.type', 'one of', typed({ schema: { type: 'text' } })],
  ['event_types.0.schema.$ref', 'resolve reference', typed({ schema: { $ref: 'other.json' } })],
  ['event_types.0.schema', 'not a usable', typed({ schema: { $ref: '#' } })],
  ['event_types.0.schema.pattern', 'regular expression', typed({ schema: { pattern: '(' } })],
  ['event_types.0.schema.$async', 'not supported', typed({ schema: { $async: true } })],
  ['event_types.0.example.id', 'required', typed({ schema: { required: ['id'] }, example: {} })],
])('a fault in %s says: %s', (location, message, document) => {
  expect(builtIn.check('own', document)).toEqual([
    { location, message: expect.stringContaining(message) },
  ]);
});

test.each(['standard', '', 'a b', '../x'])('the name %j is refused', (name) => {
  expect(builtIn.check(name, {})).toMatchObject([{ location: 'name' }]);
});

test('a change that would break a child, or close a cycle through it, is refused', () => {
  const book = bookOf({ base: {}, child: { extends: 'base', disable_after: { period: '1h' } } });
  expect(book.check('base', { timeout: '1s' })).toEqual([]);
  expect(book.check('base', { disable_after: null })).toContainEqual({
    location: 'disable_after.failures',
    message: 'would break the profile "child", where it is required',
  });
  expect(book.check('base', { extends: 'child' })).toEqual([
    { location: 'extends', message: 'makes a cycle: base, child, base' },
  ]);
});

test('profiles that are saved together are judged together, in any order', () => {
  const book = bookOf({ base: {}, child: { extends: 'base', disable_after: { period: '1h' } } });
  const check = (documents) =>
    Object.fromEntries(book.checkAll(new Map(Object.entries(documents))));
  expect(check({ b: { extends: 'a' }, a: {} })).toEqual({});
  expect(check({ base: { disable_after: null }, child: { extends: 'base' } })).toEqual({});
  expect(Object.keys(check({ b: { extends: 'a' }, a: { timeout: 1 } }))).toEqual(['a']);
  expect(Object.keys(check({ b: { extends: 'a' }, a: { extends: 'b' } }))).toEqual(['b', 'a']);
});

test.each([
  ['event_types', 'no inherited catalog', { event_types: { a: {} } }],
  ['event_types.a', 'an object, or null', { extends: 'faylee', event_types: { a: 1 } }],
  ['event_types.a.name', 'must be "a"', { extends: 'faylee', event_types: { a: { name: 'b' } } }],
  ['event_types.a.b.group', 'string', { extends: 'faylee', event_types: { 'a.b': { group: 1 } } }],
])('a catalog that is changed by name has a fault in %s: %s', (location, message, document) => {
  expect(builtIn.check('own', document)).toEqual([
    { location, message: expect.stringContaining(message) },
  ]);
});
