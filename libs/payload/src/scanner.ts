import { checkContainer } from './valid-json';

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const SPACE = 0x20;

/** Past this many bytes of a string, a native search is quicker than a loop. */
const SHORT_STRING = 48;
const MAX_FIELDS = 64;

/** Where one member of an object, or one element of an array, lies. */
export interface Span {
  /** Where the member's name begins; `start` for an element. */
  readonly nameStart: number;
  readonly start: number;
  readonly end: number;
  /** Levels of objects and arrays in the value: 0 for a scalar. */
  readonly depth: number;
  /** It is an object that is known to be valid JSON. */
  readonly isValidObject?: boolean;
}

export function skipSpace(json: Buffer, from: number): number {
  let at = from;
  while (at < json.length && (json[at] as number) <= SPACE) at++;
  return at;
}

function skipString(json: Buffer, opening: number): number {
  let at = opening + 1;
  for (const limit = at + SHORT_STRING; at < limit; at++) {
    const byte = json[at];
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) at++;
  }
  for (;;) {
    const quote = json.indexOf(QUOTE, at);
    if (quote < 0) return json.length;
    let backslashes = 0;
    while (json[quote - backslashes - 1] === BACKSLASH) backslashes++;
    at = quote + 1;
    if (backslashes % 2 === 0) return at;
  }
}

function skipScalar(json: Buffer, start: number): number {
  let at = start + 1;
  for (; at < json.length; at++) {
    const byte = json[at] as number;
    if (byte <= SPACE || byte === COMMA || byte === CLOSE_BRACE || byte === CLOSE_BRACKET) break;
  }
  return at;
}

/** Like everything here, it only finds edges, which are right only if `json` proves to be valid. */
export function spanOfValue(json: Buffer, start: number, nameStart: number = start): Span {
  const first = json[start];
  if (first !== OPEN_BRACE && first !== OPEN_BRACKET) {
    const end = first === QUOTE ? skipString(json, start) : skipScalar(json, start);
    return { nameStart, start, end, depth: 0 };
  }
  let at = start + 1;
  let depth = 1;
  for (let open = 1; open > 0 && at < json.length;) {
    const byte = json[at];
    if (byte === QUOTE) {
      at = skipString(json, at);
      continue;
    }
    if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      if (++open > depth) depth = open;
    } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      open--;
    }
    at++;
  }
  return { nameStart, start, end: at, depth };
}

export const isArrayAt = (json: Buffer, start: number): boolean => json[start] === OPEN_BRACKET;

export const isContainerAt = (json: Buffer, start: number): boolean =>
  json[start] === OPEN_BRACE || json[start] === OPEN_BRACKET;

/** At least as many values and levels as parsing the text would make, whether or not it is valid. */
export function measure(json: Buffer): { values: number; depth: number } {
  let [values, depth, open] = [1, 0, 0];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) at = skipString(json, at) - 1;
    else if (byte === COMMA) values++;
    else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) open--;
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      values++;
      if (++open > depth) depth = open;
    }
  }
  return { values, depth };
}

/** An object's members or an array's elements, and where it ends. */
export interface Container<Child> extends Span {
  readonly children: readonly Child[];
}

type ReadChild<Child> = (json: Buffer, start: number, nameStart: number) => Child;

/**
 * `readChild` may itself descend, so that nested containers are still scanned in one pass. Where
 * there are more than `most` children, one more is read, and the rest are skipped.
 */
export function scanContainer<Child extends Span>(
  json: Buffer,
  start: number,
  nameStart: number,
  readChild: ReadChild<Child>,
  most: number = Infinity,
): Container<Child> {
  const isObject = json[start] === OPEN_BRACE;
  const children: Child[] = [];
  if (!isObject && json[start] !== OPEN_BRACKET) {
    return { ...spanOfValue(json, start, nameStart), children };
  }
  let deepest = 0;
  let at = skipSpace(json, start + 1);
  while (at < json.length && json[at] !== CLOSE_BRACE && json[at] !== CLOSE_BRACKET) {
    const valueStart = isObject ? skipSpace(json, skipSpace(json, skipString(json, at)) + 1) : at;
    const child = readChild(json, valueStart, at);
    if (children.push(child) > most) return { ...spanOfValue(json, start, nameStart), children };
    if (child.depth > deepest) deepest = child.depth;
    at = skipSpace(json, child.end);
    if (json[at] === COMMA) at = skipSpace(json, at + 1);
  }
  return { nameStart, start, end: at + 1, depth: deepest + 1, children };
}

/** One level of a container. A scalar has no children. */
export function scanLevel(json: Buffer, start: number, nameStart: number = start): Container<Span> {
  return scanContainer(json, start, nameStart, spanOfValue);
}

function checkedSpanOfValue(json: Buffer, start: number, nameStart: number): Span {
  const valid = json[start] === OPEN_BRACE && checkContainer(json, start);
  if (!valid) return spanOfValue(json, start, nameStart);
  return { nameStart, start, end: valid.end, depth: valid.depth, isValidObject: true };
}

/** For an object with a few known fields, so that its first few dozen members show any fault. */
export function scanFields(
  json: Buffer,
  start: number,
  nameStart: number = start,
): Container<Span> {
  return scanContainer(json, start, nameStart, checkedSpanOfValue, MAX_FIELDS);
}

export function nameOf(json: Buffer, member: Span): string {
  const end = skipString(json, member.nameStart);
  return JSON.parse(json.toString('utf8', member.nameStart, end)) as string;
}
