import { describeRate, perSecond, typedRate } from './rate';

test.each([
  ['10', 'a second'],
  ['0.25', 'a second'],
  ['1', 'a minute'],
  ['100', 'a minute'],
  ['1', 'an hour'],
  ['1000', 'an hour'],
] as const)('%s %s comes back from the API as it was typed', (amount, unit) => {
  expect(typedRate(perSecond({ amount, unit }))).toEqual({ amount, unit });
});

test.each([
  [0.5, '0.5 requests a second (30 a minute)'],
  [0.123456, '0.123456 requests a second (7.41 a minute)'],
  [1 / 3600, '1 request an hour'],
])('%s a second reads "%s"', (rate, words) => {
  expect(describeRate(rate)).toBe(words);
});

test.each(['-5', '1,5', '1e3', '0x10', '1.2.3', '.'])('%s is no rate', (amount) => {
  expect(perSecond({ amount, unit: 'a second' })).toBeNaN();
});
