import type { EventLimits } from './draft';
import { checkUtf8, parseJson } from './json';
import { MARGIN_BYTES } from './read-json';
import { invalid, Refusal, tooLarge } from './refusal';
import { nameOf, scanLevel, type Span, spanOfValue } from './scanner';

/** Valid JSON of any shape, within an event's limits. */
export interface JsonDocument {
  readonly value: unknown;
  /** Without what is around the value. */
  readonly bytes: Buffer;
}

export function readDocument(json: Buffer, limits: EventLimits): JsonDocument | Refusal {
  if (json.length > limits.maxEventBytes + MARGIN_BYTES)
    return tooLarge('message', limits.maxEventBytes);
  const parsed = checkUtf8(json, 'The message') ?? parseJson(json, 'The message');
  if (parsed instanceof Refusal) return parsed;
  const { start, end, depth } = spanOfValue(json, parsed.start);
  if (depth <= limits.maxEventDepth)
    return { value: parsed.value, bytes: json.subarray(start, end) };
  const message = `is ${depth} levels deep, over the depth limit of ${limits.maxEventDepth}`;
  return invalid([{ location: 'body', message }]);
}

/** The bytes of a value that the document has. Of two members with one name, parsing keeps the last. */
export function bytesAt({ bytes }: JsonDocument, path: readonly (string | number)[]): Buffer {
  let span = { start: 0, end: bytes.length };
  for (const step of path) {
    const { children } = scanLevel(bytes, span.start);
    const isNamed = (member: Span): boolean => nameOf(bytes, member) === step;
    span = (typeof step === 'number' ? children[step] : children.findLast(isNamed)) as Span;
  }
  return bytes.subarray(span.start, span.end);
}
