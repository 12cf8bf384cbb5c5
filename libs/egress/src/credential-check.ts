import { createPrivateKey, X509Certificate } from 'node:crypto';
import type { Fault } from '@hookjet/profiles';
import {
  contextOf,
  type EndpointCredentials,
  type OAuthCredentials,
  type TlsCredentials,
} from './credentials';
import { MASK } from './excerpt';
import { causeOf } from './outcome';
import { parseTarget } from './target';

const MAX_HEADERS = 32;
/** Common servers refuse a request whose headers pass 8 KB, and ours need room too. */
const MAX_HEADER_BYTES = 6144;
const MAX_OAUTH_LENGTH = 4096;
const MAX_PEM_LENGTH = 65_536;
const MAX_HEADER_NAME = 128;
const NOT_IN_HEADER_NAME = /[^!#$%&'*+.^_`|~0-9A-Za-z-]/u;
const HEADER_VALUE = /^[\t -~]*$/;
/** They frame the request, describe its body or steer the connection. */
const PROTOCOL_HEADER =
  /^(host|content-(length|type|encoding|range)|transfer-encoding|connection|keep-alive|upgrade|te|trailer|expect|accept-encoding|proxy-.*)$/;

const NOT_STORED = 'has to be given, since none is stored';

export interface CredentialFault extends Fault {
  /** Of a header. */
  readonly part?: 'name' | 'value';
}

/** Spaces around a name are no part of it. */
const lowerCased = (names: string[]): string[] => names.map((name) => name.trim().toLowerCase());

export function checkCredentials(
  { headers, login, oauth, tls }: EndpointCredentials,
  reservedHeaderNames: Iterable<string>,
): CredentialFault[] {
  const reserved = lowerCased([...reservedHeaderNames, ...(oauth ? ['authorization'] : [])]);
  return [
    ...(headers ? checkHeaders(headers, reserved) : []),
    ...(login ? checkLogin(login, [...reserved, ...lowerCased(Object.keys(headers ?? {}))]) : []),
    ...(oauth ? checkOAuth(oauth) : []),
    ...(tls ? checkTls(tls) : []),
  ];
}

function checkHeaders(
  headers: Readonly<Record<string, unknown>>,
  reserved: string[],
): CredentialFault[] {
  const entries = Object.entries(headers);
  if (entries.length > MAX_HEADERS)
    return at('headers', `must have at most ${MAX_HEADERS} entries`);
  const texts = entries.flat().filter((text) => typeof text === 'string');
  if (texts.map((text) => text.trim()).join('').length > MAX_HEADER_BYTES) {
    return at('headers', `must be at most ${MAX_HEADER_BYTES} bytes in all`);
  }
  const names = lowerCased(Object.keys(headers));
  return entries.flatMap(([name, value], index) => {
    const faults = [
      ['name', checkHeaderName(name.trim(), names.slice(0, index), reserved)],
      ['value', checkHeaderValue(value)],
    ] as const;
    return faults.flatMap(([part, message]) =>
      message ? { location: `headers.${name}`, part, message } : [],
    );
  });
}

function checkHeaderName(name: string, earlier: string[], reserved: string[]): string | undefined {
  const lowerName = name.toLowerCase();
  const [odd] = NOT_IN_HEADER_NAME.exec(name) ?? [];
  if (name === '') return 'needs a name';
  if (odd) {
    const character = /\s/.test(odd) ? 'a space' : JSON.stringify(odd);
    return `is not a header name, since it has ${character} in it`;
  }
  if (name.length > MAX_HEADER_NAME) return `must have at most ${MAX_HEADER_NAME} characters`;
  if (PROTOCOL_HEADER.test(lowerName) || reserved.includes(lowerName)) {
    return 'is reserved and cannot be set';
  }
  return earlier.includes(lowerName) ? 'is given twice' : undefined;
}

function checkHeaderValue(value: unknown): string | undefined {
  if (value === MASK) return 'the value has to be given, since none is stored under this name';
  if (typeof value === 'string' && HEADER_VALUE.test(value)) return undefined;
  return 'must be one line of printable ASCII: no accents or other scripts';
}

function checkLogin(login: string, otherHeaders: string[]): Fault[] {
  if (login === MASK) return at('url', 'needs its user name and password, since none are stored');
  if (!otherHeaders.includes('authorization')) return [];
  return at('url', 'cannot have a user name and password, as the Authorization header is taken');
}

function checkOAuth(oauth: OAuthCredentials): Fault[] {
  const required = {
    token_url: oauth.tokenUrl,
    client_id: oauth.clientId,
    client_secret: oauth.clientSecret,
  };
  const optional = { scope: oauth.scope, audience: oauth.audience };
  const faults = Object.entries({ ...required, ...optional }).flatMap(([field, value]) => {
    const location = `oauth.${field}`;
    if (!value) return field in required ? at(location, 'is required') : [];
    if (value === MASK) return at(location, `${NOT_STORED} for this token server`);
    if (value.length <= MAX_OAUTH_LENGTH && !/[\p{Cc}\p{Cs}]/u.test(value)) return [];
    return at(location, `must be one line of at most ${MAX_OAUTH_LENGTH} characters`);
  });
  if (faults.length > 0) return faults;
  const target = parseTarget(oauth.tokenUrl);
  return 'code' in target ? at('oauth.token_url', target.message) : [];
}

function checkTls(tls: TlsCredentials): Fault[] {
  const { cert, key, ca } = tls;
  if (!cert && !key && !ca)
    return at(
      'tls.cert',
      'is required, with its private key, unless a certificate authority is given',
    );
  if (cert && !key) return at('tls.key', 'is required with a client certificate');
  if (key && !cert) return at('tls.cert', 'is required with a private key');
  const readCertificate = (pem: string): unknown => new X509Certificate(pem);
  const faults = [
    ...checkPem('tls.cert', cert, readCertificate, 'a certificate'),
    ...checkPem('tls.key', key, createPrivateKey, 'a private key without a passphrase'),
    ...checkPem('tls.ca', ca, readCertificate, 'one or more certificates'),
  ];
  if (faults.length > 0) return faults;
  if (cert && key && !new X509Certificate(cert).checkPrivateKey(createPrivateKey(key))) {
    return at('tls.key', 'does not belong to the client certificate');
  }
  try {
    contextOf(tls);
    return [];
  } catch (error) {
    return at(cert ? 'tls.cert' : 'tls.ca', `cannot be used (${causeOf(error as Error)})`);
  }
}

function checkPem(
  location: string,
  pem: string | undefined,
  read: (pem: string) => unknown,
  kind: string,
): Fault[] {
  if (!pem) return [];
  if (pem === MASK) return at(location, NOT_STORED);
  if (pem.length > MAX_PEM_LENGTH)
    return at(location, `must be at most ${MAX_PEM_LENGTH} characters`);
  try {
    read(pem);
    return [];
  } catch {
    return at(location, `must be ${kind}, in PEM`);
  }
}

const at = (location: string, message: string): Fault[] => [{ location, message }];
