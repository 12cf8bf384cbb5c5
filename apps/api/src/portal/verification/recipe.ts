import type { HeaderValue, Profile, RequestValue, SignatureRules } from '@hookjet/profiles';

export const TOLERANCE_SECONDS = 300;

/** Where a receiver finds a value: a whole header, or the first group of `pattern` in it. */
export interface Source {
  readonly header: string;
  readonly pattern?: string;
}

/** How to verify one profile's requests, in no particular language. */
export interface Recipe extends SignatureRules {
  readonly isEd25519: boolean;
  /** The values that are signed beside the body. */
  readonly values: ReadonlyMap<RequestValue, Source>;
  readonly signatures: Source;
  /** Its first group is one signature, without the prefix. */
  readonly signaturePattern: string;
  /** Matches what comes before the base64 in a secret. */
  readonly secretPrefixPattern: string;
  /** A signed time, by which a replay is known. */
  readonly clock?: 'timestamp' | 'timestamp_ms';
}

// Every pattern here means the same to JavaScript and to Python.
const literal = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
const ALPHABETS = { base64: '[A-Za-z0-9+/=]', hex: '[0-9a-f]' };

function sourceOf(profile: Profile, value: HeaderValue): Source | undefined {
  const sources = profile.headers
    .filter(([, { names }]) => names.includes(value))
    .map(([header, { texts, names }]): Source => {
      if (names.length === 1 && texts.join('') === '') return { header };
      const holes = names.map((name) => (name === value ? '(.*?)' : '.*?'));
      return { header, pattern: `^${String.raw({ raw: texts.map(literal) }, ...holes)}$` };
    });
  return sources.find(({ pattern }) => pattern === undefined) ?? sources[0];
}

/** Undefined if the profile signs something that none of its headers carries. */
export function recipeFor(profile: Profile, isEd25519: boolean): Recipe | undefined {
  const rules = profile.signature;
  const signatures = sourceOf(profile, 'signatures') ?? sourceOf(profile, 'signature');
  const values = new Map<RequestValue, Source>();
  for (const name of [...rules.before.names, ...rules.after.names]) {
    const source = sourceOf(profile, name);
    if (!source) return undefined;
    values.set(name, source);
  }
  const prefix = isEd25519 ? rules.ed25519Prefix : rules.prefix;
  const secretPrefixes = [...new Set([profile.secret.prefix, 'whsec_'])].filter(Boolean);
  return (
    signatures && {
      ...rules,
      isEd25519,
      values,
      signatures,
      signaturePattern: `${literal(prefix)}(${ALPHABETS[rules.encoding]}+)`,
      secretPrefixPattern: secretPrefixes.map((each) => `^${literal(each)}`).join('|'),
      clock: (['timestamp', 'timestamp_ms'] as const).find((name) => values.has(name)),
    }
  );
}

/** Joins lines of code, leaving out those that do not apply. */
export const lines = (...all: (string | false | undefined)[]): string =>
  all.filter((line) => typeof line === 'string').join('\n');
