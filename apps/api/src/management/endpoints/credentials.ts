import {
  type EndpointCredentials,
  loginOf,
  MASK,
  type OAuthCredentials,
  type TlsCredentials,
  withMaskedLogin,
} from '@hookjet/egress';
import type { CredentialOutline, Endpoint } from '@hookjet/storage';
import { type FieldFault, given } from '../../http';
import type { EndpointSettings, OAuthSettings, TlsSettings } from './endpoint-input';
import type { EndpointView } from './endpoint-view';

type CredentialField = 'headers' | 'oauth' | 'tls';
export type CredentialSettings = Pick<EndpointSettings, CredentialField> & { url?: string };
type Destination = Pick<Endpoint, 'url' | 'credentialOutline'>;
type HeaderFields = NonNullable<EndpointCredentials['headers']>;

const TLS_PARTS = ['cert', 'key', 'ca'] as const;

const isMasked = (value: string | null | undefined): boolean => value?.trim() === MASK;

/** A mask with nothing behind it stays, and is then refused as a value. */
const unmask = (value: string, stored: string | undefined): string =>
  isMasked(value) ? (stored ?? MASK) : value.trim();

/** The names stay as they were given, so that a fault can be found by its name. */
function headersFrom(headers: HeaderFields, stored: HeaderFields = {}): HeaderFields | undefined {
  const kept = new Map(Object.entries(stored).map(([name, value]) => [name.toLowerCase(), value]));
  const entries = Object.entries(headers).map(
    ([name, value]) => [name, unmask(value, kept.get(name.trim().toLowerCase()))] as const,
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function withTrimmedNames(credentials: EndpointCredentials): EndpointCredentials {
  if (!credentials.headers) return credentials;
  const headers = Object.entries(credentials.headers).map(
    ([name, value]) => [name.trim(), value] as const,
  );
  return { ...credentials, headers: Object.fromEntries(headers) };
}

const originOf = (url: string): string => URL.parse(url)?.origin ?? url;

function oauthFrom(oauth: OAuthSettings, stored: OAuthCredentials | undefined): OAuthCredentials {
  // Someone who never knew the client secret must not be able to send it to another server.
  const sameServer = stored && originOf(stored.tokenUrl) === originOf(oauth.token_url.trim());
  return {
    tokenUrl: oauth.token_url.trim(),
    clientId: oauth.client_id.trim(),
    clientSecret: unmask(oauth.client_secret, sameServer ? stored.clientSecret : undefined),
    scope: oauth.scope?.trim() || undefined,
    audience: oauth.audience?.trim() || undefined,
  };
}

/** Settings that only take parts away keep the others. Any others are the whole. */
function withKeptParts(tls: TlsSettings, stored: TlsSettings | null): TlsSettings {
  const named = Object.values(given(tls));
  if (named.length === 0 || named.some((part) => part !== null)) return tls;
  const kept = TLS_PARTS.filter((part) => tls[part] === undefined && stored?.[part]);
  return Object.fromEntries(kept.map((part) => [part, MASK]));
}

function tlsFrom(input: TlsSettings, stored: TlsCredentials = {}): TlsCredentials {
  const tls = withKeptParts(input, stored);
  const [cert, key, ca] = TLS_PARTS.map(
    (part) => unmask(tls[part] ?? '', stored[part]) || undefined,
  );
  return { cert, key, ca };
}

function replace<Input, Stored>(
  input: Input | null | undefined,
  stored: Stored | undefined,
  read: (input: Input, stored: Stored | undefined) => Stored | undefined,
): Stored | undefined {
  if (input === undefined) return stored;
  return input === null ? undefined : read(input, stored);
}

/** A URL without a user name and password removes them. */
function loginIn({ url }: CredentialSettings): string | null | undefined {
  return url === undefined ? undefined : (loginOf(url) ?? null);
}

/** Whether the input brings credentials, or takes stored ones away. */
export function changesCredentials(input: CredentialSettings, stored: CredentialOutline): boolean {
  const login = loginIn(input);
  if (login || (login === null && stored.login)) return true;
  return [input.headers, input.oauth, input.tls].some((part) => part !== undefined);
}

/** Each part is kept if left out, removed by null, and otherwise replaced as a whole. */
export function mergeCredentials(
  input: CredentialSettings,
  stored: EndpointCredentials = {},
): EndpointCredentials | undefined {
  const merged = given({
    headers: replace(input.headers, stored.headers, headersFrom),
    login: replace(loginIn(input), stored.login, unmask),
    oauth: replace(input.oauth, stored.oauth, oauthFrom),
    tls: replace(input.tls, stored.tls, tlsFrom),
  });
  return Object.keys(merged).length > 0 ? merged : undefined;
}

/**
 * The stored secrets that a change of URL would hand to another server, for want of being given
 * again or removed. Whoever can change an endpoint need not be whoever knows them.
 */
export function carriedToNewOrigin(
  { url: from, credentialOutline }: Destination,
  to: string,
  input: CredentialSettings,
): FieldFault[] {
  if (originOf(from) === originOf(to)) return [];
  const stored = maskedCredentials(credentialOutline);
  const { headers = stored.headers, oauth = stored.oauth, tls = stored.tls } = input;
  const message = 'must be given again or removed, since the URL now names another server';
  const secrets: [string | null | undefined, FieldFault][] = [
    ...Object.entries(headers ?? {}).map(([name, value]): [string, FieldFault] => [
      value,
      { location: `headers.${name}`, part: 'value', message },
    ]),
    [loginIn(input), { location: 'url', message: `has a user name and password that ${message}` }],
    [oauth?.client_secret, { location: 'oauth.client_secret', message }],
    [tls && withKeptParts(tls, stored.tls).key, { location: 'tls.key', message }],
  ];
  return secrets.filter(([value]) => isMasked(value)).map(([, fault]) => fault);
}

export function outlineOf({
  headers,
  login,
  oauth,
  tls,
}: EndpointCredentials = {}): CredentialOutline {
  return given({
    headers: headers && Object.keys(headers),
    login: login ? (true as const) : undefined,
    oauth: oauth && {
      tokenUrl: oauth.tokenUrl,
      clientId: oauth.clientId,
      scope: oauth.scope,
      audience: oauth.audience,
    },
    tls: tls && TLS_PARTS.filter((part) => tls[part]),
  });
}

export function maskedUrl({ url, credentialOutline }: Destination): string {
  return credentialOutline.login ? withMaskedLogin(url) : url;
}

export function maskedCredentials({
  headers = [],
  oauth,
  tls,
}: CredentialOutline): Pick<EndpointView, CredentialField> {
  const [cert, key, ca] = TLS_PARTS.map((part) => (tls?.includes(part) ? MASK : null));
  return {
    headers: Object.fromEntries(headers.map((name) => [name, MASK])),
    oauth: oauth
      ? {
          token_url: oauth.tokenUrl,
          client_id: oauth.clientId,
          client_secret: MASK,
          scope: oauth.scope ?? null,
          audience: oauth.audience ?? null,
        }
      : null,
    tls: tls ? { cert, key, ca } : null,
  };
}
