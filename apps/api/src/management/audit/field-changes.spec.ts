import { changesBetween, Hidden } from './field-changes';

test('only what differs is listed, and a hidden value is compared but not shown', () => {
  const before = {
    same: 1,
    list: ['a', 'b'],
    none: null,
    kept: new Hidden('k'),
    key: new Hidden('a'),
  };
  const after = {
    same: 1,
    list: ['b', 'a'],
    kept: new Hidden('k'),
    key: new Hidden('b'),
    on: false,
  };
  expect(changesBetween(before, after)).toEqual([
    { field: 'key', from: '********', to: '********' },
    { field: 'on', from: null, to: false },
  ]);
});

test('a long text is cut to where it differs, between whole characters', () => {
  const text = (middle: string) => '😀'.repeat(900) + middle + '😀'.repeat(900);
  const cut = (middle: string) => `…${'😀'.repeat(40)}${middle}${'😀'.repeat(459)}…`;
  expect(changesBetween({ text: text('a') }, { text: text('b') })).toEqual([
    { field: 'text', from: cut('a'), to: cut('b'), shortened: true },
  ]);
});

test('a long list is cut to the first items that left or came', () => {
  const items = Array.from({ length: 1000 }, (_, index) => `type.${index}`);
  expect(changesBetween({ items: ['old', ...items.slice(0, 500)] }, { items })).toEqual([
    { field: 'items', from: ['old'], to: items.slice(500, 520), shortened: true },
  ]);
});
