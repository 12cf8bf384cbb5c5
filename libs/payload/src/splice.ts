import { nameOf, scanLevel, skipSpace, type Span } from './scanner';

const COMMA = Buffer.from(',');
const OPEN = Buffer.from('{');
const CLOSE = Buffer.from('}');

// Every object here is valid JSON that begins and ends with its braces, as ingest stores it.

export function isEmptyObject(object: Buffer): boolean {
  return skipSpace(object, 1) === object.length - 1;
}

/** The last of that name, which is the one that a parser keeps. */
export function findMember(object: Buffer, name: string): Span | undefined {
  return scanLevel(object, 0).children.findLast((member) => nameOf(object, member) === name);
}

/** The members of both, each byte as it was written. Those of `addition` go at `at`, a member's end. */
export function mergeObjects(
  data: Buffer,
  addition?: Buffer,
  at: number = data.length - 1,
): Buffer {
  if (!addition || isEmptyObject(addition)) return data;
  if (isEmptyObject(data)) return addition;
  return Buffer.concat([data.subarray(0, at), COMMA, addition.subarray(1, -1), data.subarray(at)]);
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
