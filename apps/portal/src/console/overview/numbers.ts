import { figure, HOUR, MINUTE } from '../../ui/wording';

const BYTE_UNITS = ['bytes', 'kB', 'MB', 'GB', 'TB'];

const rounded = (amount: number): string =>
  figure(amount >= 100 ? Math.round(amount) : Number(amount.toPrecision(2)));

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** Exact for as long as it fits in a headline. */
export const short = (amount: number): string =>
  amount < 1e7 ? figure(amount) : COMPACT.format(amount);

export function bytes(amount: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(Math.max(1, amount)) / 3));
  return `${rounded(amount / 1000 ** power)} ${BYTE_UNITS[power]}`;
}

/** In the shortest unit that makes it one or more. */
export function rate(amount: number, ms: number): string {
  const units = { 'a second': 1000, 'a minute': MINUTE, 'an hour': HOUR };
  const [unit, span] = Object.entries(units).find(([, each]) => amount * each >= ms) ?? [
    'a day',
    24 * HOUR,
  ];
  return `${rounded((amount * span) / ms)} ${unit}`;
}

/** Neither a few failures nor a few successes are rounded away. */
export function percentage(part: number, whole: number): string {
  const share = whole && (100 * part) / whole;
  if (share > 0 && share < 0.1) return '<0.1%';
  return share > 99.9 && share < 100 ? '>99.9%' : `${Number(share.toFixed(1))}%`;
}
