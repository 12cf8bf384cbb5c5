import { isUtf8 } from 'node:buffer';
import { Refusal } from './refusal';
import { skipSpace, spanOfValue } from './scanner';

export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Null stands for an absent field, as many serialisers write it. */
export const isAbsent = (value: unknown): value is null | undefined =>
  value === undefined || value === null;

export interface ParsedJson {
  readonly value: unknown;
  /** Where the value begins, after any byte-order mark and white space. */
  readonly start: number;
}

export const lengthOfMark = (bytes: Buffer): number =>
  bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;

export const startOfValue = (bytes: Buffer): number => skipSpace(bytes, lengthOfMark(bytes));

/** An event's values are looked at, and never written out again. */
export function parseJson(
  bytes: Buffer,
  what: string,
  from: number = lengthOfMark(bytes),
): ParsedJson | Refusal {
  try {
    const value: unknown = JSON.parse(bytes.toString('utf8', from));
    return { value, start: skipSpace(bytes, from) };
  } catch (error) {
    // The parser quotes the text around the fault, and payloads must stay out of the log.
    const cause = (error as Error).message.replace(/, (\.\.\.)?".*/s, '');
    return new Refusal('MALFORMED_JSON', `${what} is not valid JSON: ${cause}`);
  }
}

export function checkUtf8(bytes: Buffer, what: string): Refusal | undefined {
  return isUtf8(bytes) ? undefined : new Refusal('MALFORMED_JSON', `${what} is not valid UTF-8`);
}

/** A JSON value that is sent on as its `bytes`, which have no space around them. */
export interface Payload {
  readonly value: unknown;
  readonly bytes: Buffer;
  readonly depth: number;
}

/** For one that comes apart from the rest of its event. */
export function readPayload(bytes: Buffer, location: string): Payload | Refusal {
  const parsed = checkUtf8(bytes, location) ?? parseJson(bytes, location);
  if (parsed instanceof Refusal) return parsed;
  const { start, end, depth } = spanOfValue(bytes, parsed.start);
  return { value: parsed.value, bytes: bytes.subarray(start, end), depth };
}
