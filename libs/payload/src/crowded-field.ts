import { startOfValue } from './json';
import { isArrayAt, measure, scanFields } from './scanner';

/** The top-level field that has over `most` values, if any. The text is not parsed, and need not be valid. */
export function findCrowdedField(json: Buffer, most: number): string | undefined {
  const from = startOfValue(json);
  const fields = isArrayAt(json, from) ? [] : scanFields(json, from).children;
  const field = fields.find(({ start, end }) => measure(json.subarray(start, end)).values > most);
  return field && /^"(\w{1,64})"/.exec(json.toString('latin1', field.nameStart, field.start))?.[1];
}
