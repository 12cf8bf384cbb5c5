/** In seconds. The API counts requests a second. */
export const RATE_UNITS = { 'a second': 1, 'a minute': 60, 'an hour': 3600 };

export type RateUnit = keyof typeof RATE_UNITS;

/** As the form holds it. */
export interface TypedRate {
  amount: string;
  unit: RateUnit;
}

const NUMBER = /^(\d+\.?\d*|\.\d+)$/;

/** In the first unit that needs at most two decimals, as it was most likely typed. */
export function typedRate(perSecond: number | null): TypedRate {
  if (perSecond === null) return { amount: '', unit: 'a second' };
  for (const [unit, seconds] of Object.entries(RATE_UNITS) as [RateUnit, number][]) {
    const amount = Number((perSecond * seconds).toPrecision(12));
    if (amount === Number(amount.toFixed(2))) return { amount: String(amount), unit };
  }
  return { amount: String(perSecond), unit: 'a second' };
}

/** Null for an empty field, and NaN for what is no plain number. */
export function perSecond({ amount, unit }: TypedRate): number | null {
  const text = amount.trim();
  if (!text) return null;
  return NUMBER.test(text) ? Number(text) / RATE_UNITS[unit] : NaN;
}

/** A limit of under one a second may have been typed either way, so it is given in both. */
export function describeRate(rate: number): string {
  const { amount, unit } = typedRate(rate);
  const words = `${amount} ${amount === '1' ? 'request' : 'requests'} ${unit}`;
  if (unit !== 'a second' || rate >= 1) return words;
  return `${words} (${Number((rate * RATE_UNITS['a minute']).toPrecision(3))} a minute)`;
}
