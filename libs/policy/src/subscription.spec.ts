import { checkPattern, subscribes } from '.';

test.each([
  [[], 'invoice.paid', true],
  [['*'], 'invoice.paid', true],
  [['user.created', 'invoice.paid'], 'invoice.paid', true],
  [['invoice.paid'], 'invoice.paid.v2', false],
  [['invoice.*'], 'invoice.line.added', true],
  [['invoice.*'], 'invoice', false],
  [['invoice.*'], 'invoices.paid', false],
  [['orders/*'], 'orders/create', true],
])('%j takes %s: %s', (patterns, type, expected) => {
  expect(patterns.map(checkPattern).filter(Boolean)).toEqual([]);
  expect(subscribes(patterns, type)).toBe(expected);
});

test.each(['', 'inv*', '*.paid', 'a.*.b', '.*', 'a.**', 'a b', 'a\n', 'é'])(
  '%j is refused',
  (text) => {
    expect(checkPattern(text)).toBeDefined();
  },
);
