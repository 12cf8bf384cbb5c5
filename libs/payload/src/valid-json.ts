// RFC 8259's grammar, checked without making a value. Whether the text is UTF-8 is another check.

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
/** Each closing bracket's code is this much above its opening one's. */
const TO_CLOSING = 2;
const SPACE = 0x20;
const MINUS = 0x2d;
const PLUS = 0x2b;
const POINT = 0x2e;
const ZERO = 0x30;
const NINE = 0x39;
const SMALL_E = 0x65;
const CAPITAL_E = 0x45;
const SMALL_U = 0x75;

const ESCAPES = new Set(Buffer.from('"\\/bfnrt'));
const HEX_DIGITS = new Set(Buffer.from('0123456789abcdefABCDEF'));
const WORDS = ['true', 'false', 'null'];

/** Each `endOf` gives this for what is not valid. No rule accepts what is there, so it carries on. */
const INVALID = 2 ** 29;

/** Beyond the end it is 0, which the grammar has nowhere. */
const byteAt = (json: Buffer, at: number): number => (at < json.length ? (json[at] as number) : 0);

function endOfSpace(json: Buffer, from: number): number {
  for (let at = from; ; at++) {
    const byte = byteAt(json, at);
    if (byte > SPACE || (byte !== SPACE && byte !== 0x0a && byte !== 0x0d && byte !== 0x09))
      return at;
  }
}

function endOfEscape(json: Buffer, backslash: number): number {
  const letter = byteAt(json, backslash + 1);
  if (letter !== SMALL_U) return ESCAPES.has(letter) ? backslash + 2 : INVALID;
  for (let at = backslash + 2; at < backslash + 6; at++) {
    if (!HEX_DIGITS.has(byteAt(json, at))) return INVALID;
  }
  return backslash + 6;
}

function endOfString(json: Buffer, start: number): number {
  for (let at = start + 1; at < json.length;) {
    const byte = json[at] as number;
    if (byte === QUOTE) return at + 1;
    if (byte < SPACE) break;
    at = byte === BACKSLASH ? endOfEscape(json, at) : at + 1;
  }
  return INVALID;
}

function endOfDigits(json: Buffer, start: number): number {
  let at = start;
  for (let byte = byteAt(json, at); byte >= ZERO && byte <= NINE; byte = byteAt(json, at)) at++;
  return at > start ? at : INVALID;
}

function endOfNumber(json: Buffer, start: number): number {
  let at = byteAt(json, start) === MINUS ? start + 1 : start;
  at = byteAt(json, at) === ZERO ? at + 1 : endOfDigits(json, at);
  if (byteAt(json, at) === POINT) at = endOfDigits(json, at + 1);
  if (byteAt(json, at) !== SMALL_E && byteAt(json, at) !== CAPITAL_E) return at;
  const sign = byteAt(json, at + 1);
  return endOfDigits(json, sign === PLUS || sign === MINUS ? at + 2 : at + 1);
}

function endOfWord(json: Buffer, start: number): number {
  for (const word of WORDS) {
    let length = 0;
    while (length < word.length && byteAt(json, start + length) === word.charCodeAt(length))
      length++;
    if (length === word.length) return start + length;
  }
  return INVALID;
}

function endOfScalar(json: Buffer, start: number): number {
  const first = byteAt(json, start);
  if (first === QUOTE) return endOfString(json, start);
  return first <= NINE ? endOfNumber(json, start) : endOfWord(json, start);
}

/** With its colon, and the space before its value. */
function endOfName(json: Buffer, start: number): number {
  if (byteAt(json, start) !== QUOTE) return INVALID;
  const colon = endOfSpace(json, endOfString(json, start));
  return byteAt(json, colon) === COLON ? endOfSpace(json, colon + 1) : INVALID;
}

/** Where the object or array at `start` ends, and how many levels it has. Undefined if it is not valid. */
export function checkContainer(
  json: Buffer,
  start: number,
): { end: number; depth: number } | undefined {
  /** The bracket that closes each level that is open. */
  const closers: number[] = [];
  let depth = 0;
  let at = start;
  while (at < json.length) {
    const first = json[at] as number;
    const isContainer = first === OPEN_BRACE || first === OPEN_BRACKET;
    if (isContainer) depth = Math.max(depth, closers.push(first + TO_CLOSING));
    at = endOfSpace(json, isContainer ? at + 1 : endOfScalar(json, at));

    let closer = closers[closers.length - 1];
    const needsComma = !isContainer || byteAt(json, at) === closer;
    while (byteAt(json, at) === closer) {
      closers.pop();
      if (closers.length === 0) return { end: at + 1, depth };
      closer = closers[closers.length - 1];
      at = endOfSpace(json, at + 1);
    }
    if (needsComma) at = byteAt(json, at) === COMMA ? endOfSpace(json, at + 1) : INVALID;
    if (closer === CLOSE_BRACE) at = endOfName(json, at);
  }
  return undefined;
}
