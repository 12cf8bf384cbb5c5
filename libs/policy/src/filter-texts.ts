import { parseTime } from '@hookjet/payload';
import type { Steps, Work } from './filter-steps';

const CHARACTERS_PER_STEP = 8;
/** A long text is gone through in pieces of this many characters. */
const PIECE = 8192;
/** The built-in search can take the product of the two lengths, so it gets only short parts. */
const LONGEST_SHORT_PART = 32;
/** Room for 70 digits of a second. Without a bound, `max` would read one vast time for each item. */
const LONGEST_TIME = 100;
const STEPS_TO_READ_TIME = 30;
const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

export const stepsToRead = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_STEP);

/** Gives `take` the text in pieces that split no character. */
function* inPieces(text: string, steps: Steps, take: (piece: string) => void): Work<void> {
  for (let from = 0, to; from < text.length; from = to) {
    to = from + PIECE;
    if ((text.codePointAt(to - 1) ?? 0) > 0xffff) to += 1;
    const piece = text.slice(from, to);
    take(piece);
    if (steps.endTurn(piece.length)) yield;
  }
}

export function* charactersOf(text: string, steps: Steps): Work<string[]> {
  const characters: string[] = [];
  yield* inPieces(text, steps, (piece) => characters.push(...piece));
  return characters;
}

export function* countCharacters(text: string, steps: Steps): Work<number> {
  let count = 0;
  yield* inPieces(text, steps, (piece) => (count += piece.replace(SURROGATE_PAIR, '.').length));
  return count;
}

export function* inUpperCase(text: string, steps: Steps): Work<string> {
  let upper = '';
  yield* inPieces(text, steps, (piece) => (upper += piece.toUpperCase()));
  return upper;
}

export function* inLowerCase(text: string, steps: Steps): Work<string> {
  // Alone among letters, a sigma's small form depends on its neighbours, however far off.
  if (text.length <= PIECE || text.includes('Σ')) {
    steps.spend(text.length);
    return text.toLowerCase();
  }
  let lower = '';
  yield* inPieces(text, steps, (piece) => (lower += piece.toLowerCase()));
  return lower;
}

export function* joined(characters: readonly string[], steps: Steps): Work<string> {
  let text = '';
  for (let at = 0; at < characters.length; at += PIECE) {
    const piece = characters.slice(at, at + PIECE);
    text += piece.join('');
    if (steps.endTurn(piece.length)) yield;
  }
  return text;
}

/** Knuth, Morris and Pratt's search, which never goes back in the text. */
function* hasLongPart(text: string, part: string, steps: Steps): Work<boolean> {
  const fallbacks = new Int32Array(part.length);
  const extended = (length: number, code: number): number => {
    for (; part.charCodeAt(length) !== code; length = fallbacks[length - 1] as number) {
      if (length === 0) return 0;
    }
    return length + 1;
  };
  for (let at = 1; at < part.length; at++) {
    fallbacks[at] = extended(fallbacks[at - 1] as number, part.charCodeAt(at));
    if (steps.endTurn()) yield;
  }
  for (let at = 0, matched = 0; at < text.length; at++) {
    matched = extended(matched, text.charCodeAt(at));
    if (matched === part.length) return true;
    if (steps.endTurn()) yield;
  }
  return false;
}

export function* hasPart(text: string, part: string, steps: Steps): Work<boolean> {
  if (part.length > text.length) return false;
  if (part.length > LONGEST_SHORT_PART) return yield* hasLongPart(text, part, steps);
  for (let at = 0; at <= text.length; at += PIECE) {
    const piece = text.slice(at, at + PIECE + part.length);
    if (steps.endTurn(stepsToRead(piece))) yield;
    if (piece.includes(part)) return true;
  }
  return false;
}

const mayBeTime = (text: string): boolean =>
  text[4] === '-' && text[7] === '-' && text.length <= LONGEST_TIME;

/** A date alone, or a time without an offset, is taken to be in UTC. */
export function instantOf(text: string): number | undefined {
  if (!mayBeTime(text)) return undefined;
  return text.length === 10
    ? parseTime(`${text}T00:00Z`)
    : (parseTime(text) ?? parseTime(`${text}Z`));
}

const belowMilliseconds = (time: string): number =>
  Number(`0.${/[.,]\d{3}(\d+)/.exec(time)?.[1] ?? 0}`);

export function compareTexts(left: string, right: string, steps: Steps): number {
  if (mayBeTime(left) && mayBeTime(right)) {
    steps.spend(2 * STEPS_TO_READ_TIME);
    const [from, to] = [instantOf(left), instantOf(right)];
    if (from !== undefined && to !== undefined) {
      return from - to || belowMilliseconds(left) - belowMilliseconds(right);
    }
  }
  let at = 0;
  while (at < left.length && left.charCodeAt(at) === right.charCodeAt(at)) at++;
  steps.spend(Math.ceil(at / CHARACTERS_PER_STEP));
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}
