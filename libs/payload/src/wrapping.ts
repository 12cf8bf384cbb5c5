import type { Content, Wrapping } from '@hookjet/records';
import { mergeObjects } from './splice';

/** All that a body has beside its event's data. */
export interface Surroundings {
  /** The envelope, up to the data's members and from there on. */
  readonly before: string;
  readonly after: string;
  readonly addition?: Buffer;
  /** Where the addition goes among the data's members, if not last. */
  readonly at?: number;
}

/** Whose addition it is in the event as published. One that a collapse brought along has no owner. */
export type AdditionOwner = 'workspace' | { readonly userId: string } | undefined;

// A wrapping is lines: before, after, and for an addition its place and its source. An envelope has
// no line break, since it is JSON as we write it. The source is a letter and what follows it.
const WORKSPACE = 'w';
const USER = 'u';
const LITERAL = '=';

export function surround(data: Buffer, { before, after, addition, at }: Surroundings): Buffer {
  const merged = mergeObjects(data, addition, at);
  const body = Buffer.allocUnsafe(
    Buffer.byteLength(before) + merged.length - 2 + Buffer.byteLength(after),
  );
  let offset = body.write(before);
  offset += merged.copy(body, offset, 1, merged.length - 1);
  body.write(after, offset);
  return body;
}

export function wrappingOf(surroundings: Surroundings, owner: AdditionOwner): Wrapping {
  const { before, after, addition, at = '' } = surroundings;
  if (!addition) return `${before}\n${after}`;
  const named = owner === 'workspace' ? WORKSPACE : owner && USER + owner.userId;
  return `${before}\n${after}\n${at}\n${named ?? LITERAL + addition.toString()}`;
}

function additionFrom(source: string, { workspaceData, recipients }: Content): Buffer | undefined {
  const rest = source.slice(1);
  if (source.startsWith(USER)) return recipients.find(({ userId }) => userId === rest)?.data;
  if (source.startsWith(LITERAL)) return Buffer.from(rest);
  return source === WORKSPACE ? workspaceData : undefined;
}

/** The very bytes that were rendered. */
export function bodyFrom(wrapping: Wrapping, content: Content): Buffer {
  const [before = '', after = '', at, ...source] = wrapping.split('\n');
  const addition = additionFrom(source.join('\n'), content);
  return surround(content.data, { before, after, addition, at: at ? Number(at) : undefined });
}
