import { type Node, parseTree } from 'jsonc-parser';
import { Failure } from '../failure';

/** More than the API takes. A YAML alias can make a value endless. */
const MAX_DEPTH = 256;

/** A number that parsing would alter, such as 9007199254740993 or 1.10. */
export class WrittenNumber {
  constructor(readonly text: string) {}
}

export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

export const numberFrom = (text: string): number | WrittenNumber =>
  String(Number(text)) === text ? Number(text) : new WrittenNumber(text);

/** `json` must be valid. */
export function parseExactly(json: string): unknown {
  const valueOf = (node: Node): unknown => {
    const { type, offset, length, children = [] } = node;
    if (type === 'number') return numberFrom(json.slice(offset, offset + length));
    if (type === 'array' || type === 'property') return children.map(valueOf);
    return type === 'object'
      ? Object.fromEntries(children.map(valueOf) as [string, unknown][])
      : node.value;
  };
  return valueOf(parseTree(json) as Node);
}

export function stringifyExactly(value: unknown, depth = 0): string {
  if (depth > MAX_DEPTH) throw new Failure(`is over ${MAX_DEPTH} levels deep`);
  const inner = (each: unknown): string => stringifyExactly(each, depth + 1);
  if (value instanceof WrittenNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(inner).join()}]`;
  if (!isFields(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(([name, each]) => `${inner(name)}:${inner(each)}`);
  return `{${members.join()}}`;
}
