import { type Numeric, readNumber } from './filter-numbers';

/** Numbers from here up are all replaced, so each that is left is a multiple that names a place. */
const MARK = 1e300;
const FLOAT_DIGITS = 15;
/** Up to 15 digits a float is exact, unless its exponent has three. */
const MAY_BE_INEXACT = /[:,[]\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;

const codeOf = (character: string): number => character.charCodeAt(0);
const [QUOTE, BACKSLASH, MINUS, PLUS, POINT] = [...'"\\-+.'].map(codeOf);
const [ZERO, NINE, SMALL_E, CAPITAL_E] = [codeOf('0'), codeOf('9'), codeOf('e'), codeOf('E')];

function endOfText(json: string, start: number): number {
  let at = start + 1;
  while (at < json.length && json.charCodeAt(at) !== QUOTE) {
    at += json.charCodeAt(at) === BACKSLASH ? 2 : 1;
  }
  return at + 1;
}

const isDigit = (code: number): boolean => code >= ZERO && code <= NINE;

function endOfDigits(json: string, start: number): number {
  let at = start;
  while (isDigit(json.charCodeAt(at)) || json.charCodeAt(at) === POINT) at++;
  return at;
}

function endOfExponent(json: string, start: number): number {
  if (json.charCodeAt(start) !== SMALL_E && json.charCodeAt(start) !== CAPITAL_E) return start;
  const sign = json.charCodeAt(start + 1);
  return endOfDigits(json, start + (sign === MINUS || sign === PLUS ? 2 : 1));
}

type Replace = (number: Numeric, text: string) => string | undefined;

/** `replace` sees each number that is long enough for a float to change it, and may leave it. */
function replaceLongNumbers(json: string, replace: Replace): string {
  let [result, copied] = ['', 0];
  for (let at = 0; at < json.length;) {
    const code = json.charCodeAt(at);
    if (code !== MINUS && !isDigit(code)) {
      at = code === QUOTE ? endOfText(json, at) : at + 1;
      continue;
    }
    const start = at;
    const digitsEnd = endOfDigits(json, at + 1);
    at = endOfExponent(json, digitsEnd);
    if (digitsEnd - start <= FLOAT_DIGITS && at - digitsEnd < 'e100'.length) continue;
    const text = json.slice(start, at);
    const number = readNumber(text);
    const replacement = number === undefined ? undefined : replace(number, text);
    if (replacement === undefined) continue;
    result += json.slice(copied, start) + replacement;
    copied = at;
  }
  return result + json.slice(copied);
}

/** Replaces each number that `JSON.parse` would change, or `String` would not write in full. */
export function replaceInexactNumbers(json: string, replace: (text: string) => string): string {
  if (!MAY_BE_INEXACT.test(json)) return json;
  return replaceLongNumbers(json, (number, text) =>
    typeof number === 'number' && Math.abs(number) < 1e21 ? undefined : replace(text),
  );
}

/** Carries the numbers that `JSON.parse` would change past it. */
export class ExactNumbers {
  private readonly numbers: Numeric[] = [];

  /** Puts a mark in the place of each, for `unmarked` to undo. */
  marked(json: string): string {
    return replaceLongNumbers(json, (number) =>
      typeof number === 'number' && number < MARK ? undefined : `${this.numbers.push(number)}e300`,
    );
  }

  unmarked(value: unknown): unknown {
    if (typeof value === 'number') {
      return value < MARK ? value : this.numbers[Math.round(value / MARK) - 1];
    }
    if (typeof value !== 'object' || value === null || this.numbers.length === 0) return value;
    if (Array.isArray(value)) return value.map((item) => this.unmarked(item));
    const members = value as Record<string, unknown>;
    for (const name in members) members[name] = this.unmarked(members[name]);
    return value;
  }
}

/** An event's data as filters see it. Only data with a very long number pays for more than a parse. */
export function parseFilterData(json: string): unknown {
  if (!MAY_BE_INEXACT.test(json)) return JSON.parse(json);
  const exact = new ExactNumbers();
  return exact.unmarked(JSON.parse(exact.marked(json)));
}
