import { Decimal, decimalOf, type Numeric, readNumber, STEPS_TO_CONVERT } from './filter-numbers';
import type { Steps, Work } from './filter-steps';

/** Spans all floats. With no bound, the 15 bytes of `[1e999999999,1]` add up to a gigabyte. */
const SUM_DIGITS = 1000;
const AVERAGE_DIGITS = 40;
const DIGITS_PER_STEP = 4;
const MILLION = 1e6;

/** The number as a count of units of ten to `unit`, with any fraction cut off. */
function unitsOf({ sign, digits, exponent }: Decimal, unit: number, steps: Steps): bigint {
  if (sign === 0) return 0n;
  const shift = exponent - unit;
  const units = shift < 0 ? digits.slice(0, shift) : digits + '0'.repeat(shift);
  steps.spend(STEPS_TO_CONVERT + Math.ceil(units.length / DIGITS_PER_STEP));
  return BigInt(sign) * BigInt(units);
}

function numberOf(units: bigint, unit: number, steps: Steps): Numeric {
  const text = `${units}e${unit}`;
  steps.spend(STEPS_TO_CONVERT + text.length);
  return readNumber(text) ?? 0;
}

function* decimalSumOf(values: readonly Numeric[], steps: Steps): Work<Numeric> {
  let [lowest, highest] = [Infinity, -Infinity];
  for (const value of values) {
    const { sign, digits, exponent } = decimalOf(value);
    if (steps.endTurn(STEPS_TO_CONVERT)) yield;
    if (sign === 0) continue;
    lowest = Math.min(lowest, exponent);
    highest = Math.max(highest, exponent + digits.length);
  }
  const unit = Math.max(lowest, highest - SUM_DIGITS);
  let sum = 0n;
  for (const value of values) {
    sum += unitsOf(decimalOf(value), unit, steps);
    if (steps.endTurn(STEPS_TO_CONVERT)) yield;
  }
  return sum === 0n ? 0 : numberOf(sum, unit, steps);
}

export function* sumOf(values: readonly Numeric[], steps: Steps): Work<Numeric> {
  // Counts and prices add up exactly as millionths, without big integers.
  let millionths = 0;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    const scaled = typeof value === 'number' ? Math.round(value * MILLION) : NaN;
    const isPlain = scaled / MILLION === value && Math.abs((millionths += scaled)) < 1e15;
    if (!isPlain) return yield* decimalSumOf(values, steps);
    if (steps.endTurn()) yield;
  }
  return millionths / MILLION;
}

export function* averageOf(values: readonly Numeric[], steps: Steps): Work<Numeric | null> {
  if (values.length === 0) return null;
  const sum = decimalOf(yield* sumOf(values, steps));
  const unit = sum.exponent - AVERAGE_DIGITS;
  return numberOf(unitsOf(sum, unit, steps) / BigInt(values.length), unit, steps);
}

export function absoluteOf(value: Numeric): Numeric {
  return typeof value === 'number' ? Math.abs(value) : new Decimal(1, value.digits, value.exponent);
}

/** On the text, since reading a million digits as a big integer takes too long. */
function plusOne(digits: string): string {
  let end = digits.length;
  while (digits[end - 1] === '9') end--;
  const raised = end === 0 ? '1' : `${digits.slice(0, end - 1)}${Number(digits[end - 1]) + 1}`;
  return `${raised}e${digits.length - end}`;
}

/** To the next whole number upward (1) or downward (-1). */
export function roundedTo(direction: 1 | -1, value: Numeric): Numeric {
  if (typeof value === 'number') return direction > 0 ? Math.ceil(value) : Math.floor(value);
  if (value.exponent >= 0) return value;
  const whole = value.digits.slice(0, value.exponent) || '0';
  const rounded = value.sign === direction ? plusOne(whole) : whole;
  return readNumber(value.sign < 0 ? `-${rounded}` : rounded) ?? 0;
}
