/** A number that a float would change, such as 9007199254740993: `digits` times ten to `exponent`. */
export class Decimal {
  constructor(
    readonly sign: -1 | 0 | 1,
    /** With no zero at either end. */
    readonly digits: string,
    readonly exponent: number,
  ) {}

  toJSON(): string {
    return `${this.sign < 0 ? '-' : ''}${this.digits || 0}e${this.exponent}`;
  }
}

/** A float stands for the shortest decimal that reads as it. */
export type Numeric = number | Decimal;

export const isNumeric = (value: unknown): value is Numeric =>
  typeof value === 'number' || value instanceof Decimal;

/** The work of reading a float as a decimal. */
export const STEPS_TO_CONVERT = 10;
/** Beyond this, a float could not count the places. */
const LARGEST_EXPONENT = 1e15;
const NUMBER = /^([+-]?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i;

export function decimalOf(value: Numeric | string): Decimal {
  if (value instanceof Decimal) return value;
  const [, sign, whole = '', fraction = '', exponent = '0'] = NUMBER.exec(String(value)) ?? [];
  const digits = (whole + fraction).replace(/^0+/, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  if (end === 0) return new Decimal(0, '', 0);
  const written = Math.max(-LARGEST_EXPONENT, Math.min(Number(exponent), LARGEST_EXPONENT));
  const power = written - fraction.length + digits.length - end;
  return new Decimal(sign === '-' ? -1 : 1, digits.slice(0, end), power);
}

export function compareNumbers(left: Numeric, right: Numeric): number {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  const [a, b] = [decimalOf(left), decimalOf(right)];
  if (a.sign !== b.sign) return a.sign - b.sign;
  const magnitude = a.digits.length + a.exponent - (b.digits.length + b.exponent);
  return a.sign * (magnitude || Number(a.digits > b.digits) - Number(a.digits < b.digits));
}

/** Undefined if the text is not a number in decimal. */
export function readNumber(text: string): Numeric | undefined {
  if (!NUMBER.test(text)) return undefined;
  const float = Number(text);
  if (!Number.isFinite(float)) return decimalOf(text);
  const shortest = String(float);
  if (shortest === text) return float;
  const exact = decimalOf(text);
  return compareNumbers(decimalOf(shortest), exact) === 0 ? float : exact;
}
