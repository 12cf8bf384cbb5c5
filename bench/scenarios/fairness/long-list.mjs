// The data of a 1 MB event, and the filters that search it.

/** Just under the default limit of an event's size, and of a filter's steps. */
const LINES = 24_000;

const skuOf = (n) => `SKU-${String(n).padStart(13, '0')}`;

export const filterFor = (endpoint) => `lines[?sku == '${skuOf(LINES + endpoint)}']`;

/** Only the `wanted` endpoints' filters find anything, and only at the very end. */
export function longList(wanted = []) {
  const others = Array.from({ length: LINES - wanted.length }, (_, n) => n);
  const numbers = [...others, ...wanted.map((endpoint) => LINES + endpoint)];
  return JSON.stringify({
    lines: numbers.map((n) => ({ sku: skuOf(n), quantity: 10 + (n % 90) })),
  });
}
