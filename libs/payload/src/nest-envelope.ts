import { parseJson, startOfValue } from './json';
import { Refusal } from './refusal';
import { nameOf, scanFields, type Span } from './scanner';

/** What a `ClientProxy` of Nest puts around a message. */
export interface NestEnvelope {
  readonly pattern: unknown;
  /** Absent for `emit`. The client drops a reply that has another. */
  readonly id: unknown;
  readonly data: Buffer;
}

const FIELDS = new Set(['pattern', 'data', 'id']);
const PATTERN = Buffer.from('"pattern"');
const MAX_FIELD_BYTES = 4096;
const NOTHING = Buffer.from('null');

function valueAt(json: Buffer, span: Span | undefined): unknown {
  if (!span || span.end - span.start > MAX_FIELD_BYTES) return undefined;
  const parsed = parseJson(json.subarray(span.start, span.end), 'The envelope');
  return parsed instanceof Refusal ? undefined : parsed.value;
}

function membersOf(json: Buffer): Map<string, Span> | undefined {
  const { children } = scanFields(json, startOfValue(json));
  if (children.length > FIELDS.size) return undefined;
  try {
    return new Map(children.map((member) => [nameOf(json, member), member]));
  } catch {
    return undefined;
  }
}

/** Undefined if the message is not in one. `data` is not parsed, and shares memory with `json`. */
export function openNestEnvelope(json: Buffer): NestEnvelope | undefined {
  const members = json.includes(PATTERN) ? membersOf(json) : undefined;
  if (!members?.has('pattern') || [...members.keys()].some((name) => !FIELDS.has(name)))
    return undefined;
  const data = members.get('data');
  return {
    pattern: valueAt(json, members.get('pattern')),
    id: valueAt(json, members.get('id')),
    data: data ? json.subarray(data.start, data.end) : NOTHING,
  };
}
