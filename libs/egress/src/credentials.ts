import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createSecureContext, type SecureContext } from 'node:tls';
import type { TlsIdentity } from './dial';
import { type BodyReader, maskedExcerpt } from './excerpt';

export interface OAuthCredentials {
  readonly tokenUrl: string;
  readonly clientId: string;
  readonly clientSecret: string;
  readonly scope?: string;
  readonly audience?: string;
}

/** In PEM. With `ca`, the receiver's certificate must come from it. */
export interface TlsCredentials {
  readonly cert?: string;
  readonly key?: string;
  readonly ca?: string;
}

/** How Hookjet proves itself to a receiver, besides the signature. */
export interface EndpointCredentials {
  readonly headers?: Readonly<Record<string, string>>;
  /** The user name and password that came in the URL, in base64. */
  readonly login?: string;
  readonly oauth?: OAuthCredentials;
  readonly tls?: TlsCredentials;
}

/** Credentials with all that need not be worked out again for each request. */
export interface Prepared {
  readonly headers: EndpointCredentials['headers'];
  readonly identity: TlsIdentity;
  readonly secrets: readonly string[];
  readonly reader: BodyReader;
  readonly grant: Grant | undefined;
}

/** A way to get an access token. Equal ones have the same `id`, and share their token. */
export interface Grant {
  readonly id: string;
  readonly oauth: OAuthCredentials;
  readonly identity: TlsIdentity;
}

export const ANONYMOUS = identityOf('', () => createSecureContext());

const prepared = new WeakMap<EndpointCredentials, Prepared>();

export function prepare(credentials: EndpointCredentials): Prepared {
  let result = prepared.get(credentials);
  if (!result) {
    const { login, oauth, tls } = credentials;
    const headers = login
      ? { ...credentials.headers, authorization: `Basic ${login}` }
      : credentials.headers;
    const secrets = [...Object.values(headers ?? {}), ...(login ? [secretPartOf(login)] : [])];
    const identity = tls ? identityOf(digest(tls), () => contextOf(tls)) : ANONYMOUS;
    const grant = oauth && {
      id: digest([oauth, tls]),
      oauth,
      identity: tls?.ca ? alsoTrustingTheUsual(tls, tls.ca) : identity,
    };
    result = { headers, identity, secrets, reader: maskedExcerpt(secrets), grant };
    prepared.set(credentials, result);
  }
  return result;
}

/** The password or, where there is none, the user name, which is then a token. */
function secretPartOf(login: string): string {
  const [user = '', ...password] = Buffer.from(login, 'base64').toString('latin1').split(':');
  return password.join(':') || user;
}

/** Ours win, since a profile can gain a header after an endpoint has taken its name. */
export function withCustomHeaders(
  ours: Readonly<Record<string, string>>,
  custom: EndpointCredentials['headers'],
  mask?: string,
): Readonly<Record<string, string>> {
  if (!custom) return ours;
  const taken = new Set(Object.keys(ours).map((name) => name.toLowerCase()));
  const added = Object.entries(custom)
    .filter(([name]) => !taken.has(name.toLowerCase()))
    .map(([name, value]): [string, string] => [name, mask ?? value]);
  return { ...ours, ...Object.fromEntries(added) };
}

/** A receiver under a private authority often takes its tokens from a public server. */
function alsoTrustingTheUsual(tls: TlsCredentials, ca: string): TlsIdentity {
  return identityOf(`${digest(tls)} token`, () => {
    const file = process.env.NODE_EXTRA_CA_CERTS;
    const secure = contextOf({ ...tls, ca: undefined });
    // This adds to the usual authorities. Listing them all as `ca` takes 40 ms and 1 MB each time.
    const store = secure.context as { addCACert(pem: string): void };
    store.addCACert(ca);
    if (file && existsSync(file)) store.addCACert(readFileSync(file, 'utf8'));
    return secure;
  });
}

export function contextOf({ cert, key, ca }: TlsCredentials): SecureContext {
  return createSecureContext({ cert, key, ca });
}

function identityOf(id: string, create: () => SecureContext): TlsIdentity {
  let context: SecureContext | undefined;
  return { id, context: () => (context ??= create()) };
}

function digest(value: object): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64');
}
