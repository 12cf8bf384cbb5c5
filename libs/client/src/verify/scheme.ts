export interface SignatureFormat {
  /** What is signed, such as `{id}.{timestamp}.{body}`. */
  readonly content: string;
  readonly hash: 'sha1' | 'sha256' | 'sha512';
  readonly key: 'base64' | 'text';
  readonly encoding: 'base64' | 'hex';
  readonly prefix: string;
  readonly ed25519_prefix: string;
}

/** The fields of a profile that verifying reads. A profile's whole JSON will do. */
export interface SigningProfile {
  /** The built-in profile that supplies what is left out; `standard` by default. */
  readonly extends?: string | null;
  readonly headers?: Readonly<Record<string, string | null>>;
  readonly signature?: Partial<SignatureFormat> & { readonly separator?: string };
  readonly secret?: { readonly prefix?: string };
}

export interface Scheme {
  /** Each header's template, by its name in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly signature: SignatureFormat;
  readonly secretPrefix: string;
}

export const STANDARD_SECRET_PREFIX = 'whsec_';

const standard: Scheme = {
  headers: {
    'webhook-id': '{id}',
    'webhook-timestamp': '{timestamp}',
    'webhook-signature': '{signatures}',
  },
  signature: {
    content: '{id}.{timestamp}.{body}',
    hash: 'sha256',
    key: 'base64',
    encoding: 'base64',
    prefix: 'v1,',
    ed25519_prefix: 'v1a,',
  },
  secretPrefix: STANDARD_SECRET_PREFIX,
};

const timestampedHex = {
  content: '{timestamp}.{body}',
  hash: 'sha256',
  key: 'text',
  encoding: 'hex',
} as const;

const faylee: Scheme = {
  ...standard,
  headers: {
    'faylee-webhook-id': '{id}',
    'faylee-delivery-id': '{delivery_id}',
    'faylee-attempt': '{attempt}',
    'faylee-timestamp': '{timestamp}',
    'faylee-signature': '{signatures}',
  },
  signature: { ...timestampedHex, prefix: 'v1=', ed25519_prefix: 'v1a=' },
};

/** The server's profiles are not part of this package. A test holds these to them. */
const BUILT_IN = {
  standard,
  syncwords: standard,
  faylee,
  'faylee-legacy': {
    ...faylee,
    headers: {
      ...faylee.headers,
      'x-faylee-signature': 't={timestamp},{signature}',
      'x-faylee-event': '{type}',
    },
  },
  fellow: {
    ...standard,
    headers: {
      'svix-id': '{id}',
      'svix-timestamp': '{timestamp}',
      'svix-signature': '{signatures}',
    },
  },
  replaycore: {
    ...standard,
    headers: {
      'x-fv-event': '{type}',
      'x-fv-event-id': '{id}',
      'x-fv-timestamp': '{timestamp}',
      'x-fv-signature': '{signature}',
    },
    signature: { ...timestampedHex, prefix: 'sha256=', ed25519_prefix: 'ed25519=' },
  },
} satisfies Record<string, Scheme>;

export type BuiltInProfile = keyof typeof BUILT_IN;

const CHOICES = {
  hash: ['sha1', 'sha256', 'sha512'],
  key: ['base64', 'text'],
  encoding: ['base64', 'hex'],
} as const;

/** As the API answers with a profile: nothing is left to inherit. */
const isWhole = ({ headers, signature = {}, secret }: SigningProfile): boolean =>
  headers !== undefined &&
  secret?.prefix !== undefined &&
  Object.keys(standard.signature).every((name) => name in signature);

function baseOf(profile: SigningProfile): Scheme {
  const name = profile.extends?.trim().toLowerCase() ?? 'standard';
  if (Object.hasOwn(BUILT_IN, name)) return BUILT_IN[name as BuiltInProfile];
  if (isWhole(profile)) return { ...standard, headers: {} };
  throw new TypeError(
    `profile: "${profile.extends}" is not one of ${Object.keys(BUILT_IN).join(', ')}. ` +
      'For another, give its headers, signature and secret as `hookjet profiles show` prints them',
  );
}

export function schemeOf(given: BuiltInProfile | SigningProfile): Scheme {
  const profile = typeof given === 'string' ? { extends: given } : given;
  const base = baseOf(profile);
  const headers = new Map(Object.entries(base.headers));
  for (const [name, template] of Object.entries(profile.headers ?? {})) {
    if (template === null) headers.delete(name.toLowerCase());
    else headers.set(name.toLowerCase(), template);
  }
  const signature = { ...base.signature, ...profile.signature };
  for (const [name, choices] of Object.entries<readonly string[]>(CHOICES)) {
    if (choices.includes(signature[name as keyof typeof CHOICES])) continue;
    throw new TypeError(`profile.signature.${name}: must be one of ${choices.join(', ')}`);
  }
  if (signature.content.split('{body}').length !== 2) {
    throw new TypeError('profile.signature.content: must hold {body} exactly once');
  }
  const secretPrefix = profile.secret?.prefix ?? base.secretPrefix;
  return { headers: Object.fromEntries(headers), signature, secretPrefix };
}
