import { parseJson, startOfValue } from './json';
import { type EventNames, Refusal } from './refusal';
import { scanFields } from './scanner';

const FIELD = /^"(workspace|type|id|reference|subject)"/;
/** The longest name, with every character escaped. */
const MAX_NAME_BYTES = 2048;

/**
 * The names in an event's text, which may be too large to parse, or not be valid JSON. A CloudEvent
 * has its reference under `subject`.
 */
export function namesIn(
  json: Buffer,
  referenceIn: 'reference' | 'subject' = 'reference',
): EventNames {
  const names: Record<string, string> = {};
  for (const { nameStart, start, end } of scanFields(json, startOfValue(json)).children) {
    const field = FIELD.exec(json.toString('latin1', nameStart, nameStart + 12))?.[1];
    if (!field || end - start > MAX_NAME_BYTES) continue;
    const parsed = parseJson(json.subarray(start, end), field);
    if (!(parsed instanceof Refusal) && typeof parsed.value === 'string')
      names[field] = parsed.value;
  }
  const { workspace, type, id, [referenceIn]: reference } = names;
  return { workspace, type, id, reference };
}
