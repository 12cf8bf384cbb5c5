import type { Template } from './profile';

const PLACEHOLDER = /\{(\w+)\}/;

export function parseTemplate<Name extends string = string>(text: string): Template<Name> {
  const pieces = text.split(PLACEHOLDER);
  return {
    texts: pieces.filter((_, index) => index % 2 === 0),
    names: pieces.filter((_, index) => index % 2 === 1) as Name[],
  };
}

/** Values are put in once: braces inside one are never taken for a placeholder. */
export function fillTemplate<Name extends string>(
  { texts, names }: Template<Name>,
  valueOf: (name: Name) => string,
): string {
  let text = texts[0] ?? '';
  let index = 0;
  for (const name of names) text += valueOf(name) + texts[++index];
  return text;
}
