import { startOfValue } from './json';
import {
  isArrayAt,
  isContainerAt,
  measure,
  nameOf,
  scanContainer,
  scanFields,
  type Span,
  spanOfValue,
} from './scanner';

type Searched = Span & { readonly path?: readonly string[] };

function search(json: Buffer, start: number, nameStart: number): Searched {
  if (!isContainerAt(json, start)) return spanOfValue(json, start, nameStart);
  const { children, end, depth } = scanContainer(json, start, nameStart, search);
  const names = isArrayAt(json, start) || children.length === 0 ? undefined : new Set<string>();
  for (const [index, child] of children.entries()) {
    if (!names && !child.path) continue;
    const name = names ? nameOf(json, child) : String(index);
    if (names?.has(name)) return { nameStart, start, end, depth, path: [name] };
    if (child.path) return { nameStart, start, end, depth, path: [name, ...child.path] };
    names?.add(name);
  }
  return { nameStart, start, end, depth };
}

/** The path to the first member whose object has another of its name. `json` must be valid. */
export function findRepeatedName(json: Buffer): readonly string[] | undefined {
  const start = startOfValue(json);
  return search(json, start, start).path;
}

/** The top-level field that has over `most` values, if any. The text is not parsed, and need not be valid. */
export function findCrowdedField(json: Buffer, most: number): string | undefined {
  const from = startOfValue(json);
  const fields = isArrayAt(json, from) ? [] : scanFields(json, from).children;
  const field = fields.find(({ start, end }) => measure(json.subarray(start, end)).values > most);
  return field && /^"(\w{1,64})"/.exec(json.toString('latin1', field.nameStart, field.start))?.[1];
}
