import { nameOf, scanLevel, skipSpace } from './scanner';

const COMMA = Buffer.from(',');
const OPEN = Buffer.from('{');
const CLOSE = Buffer.from('}');

// Every object here is valid JSON that begins and ends with its braces, as ingest stores it.

export function isEmptyObject(object: Buffer): boolean {
  return skipSpace(object, 1) === object.length - 1;
}

/** The members of `data`, then those of `addition`, each byte as it was written. */
export function mergeObjects(data: Buffer, addition?: Buffer): Buffer {
  if (!addition || isEmptyObject(addition)) return data;
  if (isEmptyObject(data)) return addition;
  return Buffer.concat([data.subarray(0, -1), COMMA, addition.subarray(1)]);
}

export function memberNames(object: Buffer): string[] {
  return scanLevel(object, 0).children.map((member) => nameOf(object, member));
}

export function withoutMembers(object: Buffer, names: ReadonlySet<string>): Buffer {
  const { children } = scanLevel(object, 0);
  const kept = children.filter((member) => !names.has(nameOf(object, member)));
  if (kept.length === children.length) return object;
  const parts = kept.flatMap((member) => [COMMA, object.subarray(member.nameStart, member.end)]);
  return Buffer.concat([OPEN, ...parts.slice(1), CLOSE]);
}
