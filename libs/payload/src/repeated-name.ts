import { startOfValue } from './json';
import { isArrayAt, nameOf, scanContainer, type Span } from './scanner';

type Searched = Span & { readonly path?: readonly string[] };

function search(json: Buffer, start: number, nameStart: number): Searched {
  const { children, end, depth } = scanContainer(json, start, nameStart, search);
  const span = { nameStart, start, end, depth };
  if (children.length === 0) return span;
  const isArray = isArrayAt(json, start);
  const names = new Set<string>();
  for (const [index, child] of children.entries()) {
    if (isArray && !child.path) continue;
    const name = isArray ? String(index) : nameOf(json, child);
    if (names.has(name) || child.path) return { ...span, path: [name, ...(child.path ?? [])] };
    names.add(name);
  }
  return span;
}

/** The path to the first member whose object has another of its name. `json` must be valid. */
export function findRepeatedName(json: Buffer): readonly string[] | undefined {
  const start = startOfValue(json);
  return search(json, start, start).path;
}
