import { randomUUID } from 'node:crypto';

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
  const [float, exact] = [Number(text), decimalOf(text)];
  return Number.isFinite(float) && compareNumbers(float, exact) === 0 ? float : exact;
}

/** No producer can know it, so no text of theirs is taken for a number. */
const MARK = randomUUID();
/** Up to 15 digits, a float is exact. */
const MAY_BE_INEXACT = /[:,[]\s*-?(?:[\d.]{16}|[\d.]+[eE])/;
const TEXT_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:[\d.]{16,}|[\d.]+(?=e))(?:e[+-]?\d+)?/gi;

/** Turns each number that `JSON.parse` would change into a marked text, for `unmarked` to undo. */
export function marked(json: string): string {
  return json.replace(TEXT_OR_LONG_NUMBER, (token) =>
    token.startsWith('"') || !(readNumber(token) instanceof Decimal) ? token : `"${MARK}${token}"`,
  );
}

export function unmarked(value: unknown): unknown {
  if (typeof value === 'string') {
    return value.startsWith(MARK) ? decimalOf(value.slice(MARK.length)) : value;
  }
  if (typeof value !== 'object' || value === null) return value;
  const members = value as Record<string, unknown>;
  for (const name of Object.keys(members)) members[name] = unmarked(members[name]);
  return value;
}

/** An event's data as filters see it. Only data with a very long number pays for more than a parse. */
export function parseFilterData(json: string): unknown {
  const exact = MAY_BE_INEXACT.test(json) ? marked(json) : json;
  return exact.length === json.length ? JSON.parse(json) : unmarked(JSON.parse(exact));
}
