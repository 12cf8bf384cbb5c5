import type { Scheme } from './scheme';

/** Node's `request.headers`, or the Fetch API's `Headers`. Letter case makes no difference. */
export type ReceivedHeaders =
  | Readonly<Record<string, string | readonly string[] | undefined>>
  | Iterable<readonly [string, string]>;

export const PLACEHOLDER = /\{(\w+)\}/g;

/** The reverse of filling a template: each value runs up to the text that follows it. */
function readTemplate(template: string, header: string): [name: string, value: string][] {
  const [first = '', ...pieces] = template.split(PLACEHOLDER);
  const values: [string, string][] = [];
  let start = first.length;
  while (pieces.length > 0) {
    const [name = '', following = ''] = pieces.splice(0, 2);
    const end =
      pieces.length === 0 ? header.length - following.length : header.indexOf(following, start);
    values.push([name, header.slice(start, end)]);
    start = end + following.length;
  }
  return values;
}

/** What a request's headers say, by the name of each placeholder. */
export function valuesIn(headers: ReceivedHeaders, scheme: Scheme): Map<string, string> {
  const entries = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  const received = new Map(entries.map(([name, value]) => [name.toLowerCase(), value]));
  return new Map(
    Object.entries(scheme.headers).flatMap(([name, template]) => {
      const header = received.get(name);
      return header ? readTemplate(template, String(header).trim()) : [];
    }),
  );
}

/** A value that a request cannot be verified without. */
export interface Need {
  /** Any one of these will do. */
  readonly placeholders: readonly string[];
  readonly header: string;
}

export function needsOf({ headers, signature }: Scheme): Need[] {
  const signed = [...signature.content.matchAll(PLACEHOLDER)].map(([, name = '']) => [name]);
  const needed = [['signature', 'signatures'], ...signed.filter(([name]) => name !== 'body')];
  return needed.map((placeholders) => {
    const [header] =
      Object.entries(headers).find(([, template]) =>
        placeholders.some((name) => template.includes(`{${name}}`)),
      ) ?? [];
    if (header) return { placeholders, header };
    throw new TypeError(
      `profile.headers: none carries {${placeholders[0]}}, which verifying needs`,
    );
  });
}
