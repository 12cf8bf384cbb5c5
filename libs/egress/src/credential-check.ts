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
const HEADER_NAME = /^[!#$%&'*+.^_`|~0-9A-Za-z-]{1,128}$/;
const HEADER_VALUE = /^[\t -~]*$/;
/** They frame the request, describe its body or steer the connection. */
const PROTOCOL_HEADER =
  /^(host|content-(length|type|encoding|range)|transfer-encoding|connection|keep-alive|upgrade|te|trailer|expect|accept-encoding|proxy-.*)$/;

const lowerCased = (names: string[]): string[] => names.map((name) => name.toLowerCase());

export function checkCredentials(
  { headers, login, oauth, tls }: EndpointCredentials,
  reservedHeaderNames: Iterable<string>,
): Fault[] {
  const reserved = lowerCased([...reservedHeaderNames, ...(oauth ? ['authorization'] : [])]);
  return [
    ...(headers ? checkHeaders(headers, reserved) : []),
    ...(login ? checkLogin(login, [...reserved, ...lowerCased(Object.keys(headers ?? {}))]) : []),
    ...(oauth ? checkOAuth(oauth) : []),
    ...(tls ? checkTls(tls) : []),
  ];
}

function checkHeaders(headers: Readonly<Record<string, unknown>>, reserved: string[]): Fault[] {
  const entries = Object.entries(headers);
  if (entries.length > MAX_HEADERS)
    return at('headers', `must have at most ${MAX_HEADERS} entries`);
  if (
    entries
      .flat()
      .filter((text) => typeof text === 'string')
      .join('').length > MAX_HEADER_BYTES
  ) {
    return at('headers', `must be at most ${MAX_HEADER_BYTES} bytes in all`);
  }
  const names = entries.map(([name]) => name.toLowerCase());
  return entries.flatMap(([name, value], index) => {
    const lowerName = name.toLowerCase();
    const location = `headers.${name}`;
    if (!HEADER_NAME.test(name)) {
      return at('headers', `${JSON.stringify(name.slice(0, 128))} is not a header name`);
    }
    if (PROTOCOL_HEADER.test(lowerName) || reserved.includes(lowerName)) {
      return at(location, 'is reserved and cannot be set');
    }
    if (names.indexOf(lowerName) < index) return at(location, 'is given twice');
    if (value === MASK) return at(location, 'is the mask; give the value itself');
    if (typeof value === 'string' && HEADER_VALUE.test(value)) return [];
    return at(location, 'must be a string of printable ASCII on one line');
  });
}

function checkLogin(login: string, otherHeaders: string[]): Fault[] {
  if (login === MASK) return at('url', 'has the mask; give the user name and password themselves');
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
    if (value === MASK) return at(location, 'is the mask; give the value itself');
    if (value.length <= MAX_OAUTH_LENGTH && !/[\p{Cc}\p{Cs}]/u.test(value)) return [];
    return at(location, `must be one line of at most ${MAX_OAUTH_LENGTH} characters`);
  });
  if (faults.length > 0) return faults;
  const target = parseTarget(oauth.tokenUrl);
  return 'code' in target ? at('oauth.token_url', target.message) : [];
}

function checkTls(tls: TlsCredentials): Fault[] {
  const { cert, key, ca } = tls;
  if (!cert && !key && !ca) return at('tls', 'must have `cert` and `key`, or `ca`');
  if (!cert !== !key) return at(cert ? 'tls.key' : 'tls.cert', 'is required for mutual TLS');
  const readCertificate = (pem: string): unknown => new X509Certificate(pem);
  const faults = [
    ...checkPem('tls.cert', cert, readCertificate, 'a certificate'),
    ...checkPem('tls.key', key, createPrivateKey, 'a private key without a passphrase'),
    ...checkPem('tls.ca', ca, readCertificate, 'one or more certificates'),
  ];
  if (faults.length > 0) return faults;
  if (cert && key && !new X509Certificate(cert).checkPrivateKey(createPrivateKey(key))) {
    return at('tls.key', 'does not belong to `cert`');
  }
  try {
    contextOf(tls);
    return [];
  } catch (error) {
    return at('tls', `cannot be used (${causeOf(error as Error)})`);
  }
}

function checkPem(
  location: string,
  pem: string | undefined,
  read: (pem: string) => unknown,
  kind: string,
): Fault[] {
  if (!pem) return [];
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
