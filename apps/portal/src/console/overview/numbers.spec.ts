import { bytes, percentage, rate, short } from './numbers';

const DAY = 86_400_000;

describe('the figures of the overview', () => {
  it.each([
    [9_999_999, '9,999,999'],
    [864_200_000, '864M'],
  ])('give %d as %s', (amount, words) => expect(short(amount)).toBe(words));

  it.each([
    [0, '0 bytes'],
    [999, '999 bytes'],
    [1_540_000, '1.5 MB'],
    [268_400_000_000, '268 GB'],
    [3e15, '3,000 TB'],
  ])('give %d bytes as %s', (amount, words) => expect(bytes(amount)).toBe(words));

  it.each([
    [864_000_000, '10,000 a second'],
    [2880, '2 a minute'],
    [36, '1.5 an hour'],
    [3, '3 a day'],
    [0, '0 a day'],
  ])('give %d in a day as %s', (amount, words) => expect(rate(amount, DAY)).toBe(words));

  it.each([
    [0, 0, '0%'],
    [1, 1_000_000, '<0.1%'],
    [1, 3, '33.3%'],
    [999_999, 1_000_000, '>99.9%'],
    [7, 7, '100%'],
  ])('give %d of %d as %s', (part, whole, words) => expect(percentage(part, whole)).toBe(words));
});
