import { MASK } from './excerpt';
export type UrlFaultCode =
  | 'invalid_url'
  | 'unsupported_scheme'
  | 'https_required'
  | 'url_too_long'
  | 'credentials_in_url'
  | 'forbidden_host'
  | 'private_uri';

export interface UrlFault {
  readonly code: UrlFaultCode;
  readonly message: string;
}

/** A URL, taken apart for sending. */
export interface Target {
  /** The origin in its usual form, then the rest as written. */
  readonly url: string;
  readonly origin: string;
  /** The value of the `Host` header. */
  readonly authority: string;
  readonly secure: boolean;
  /** A name in ASCII without a final dot, or an address without brackets. */
  readonly host: string;
  readonly port: number;
  /** The request target. */
  readonly path: string;
}

const SCHEME = /^https?:\/\//i;
const AFTER_AUTHORITY = /^https?:\/\/[^/\\?#]+(?<rest>(?:[/?#].*)?)$/is;
const UNPRINTABLE = /[\p{Cc}\p{Cs}]/u;

export function parseTarget(text: string): Target | UrlFault {
  const written = text.trim();
  if (!SCHEME.test(written)) {
    return { code: 'unsupported_scheme', message: 'URL must start with http:// or https://' };
  }
  const rest = AFTER_AUTHORITY.exec(written)?.groups?.rest;
  const url = URL.parse(written);
  if (!url || url.port === '0' || rest === undefined || UNPRINTABLE.test(written)) {
    return { code: 'invalid_url', message: 'URL is not valid' };
  }
  if (url.username || url.password) {
    return {
      code: 'credentials_in_url',
      message: 'URL must not hold a user name or password; put credentials in `headers`',
    };
  }
  const secure = url.protocol === 'https:';
  return {
    url: url.origin + rest,
    origin: url.origin,
    authority: url.host,
    secure,
    host: url.hostname.replace(/^\[|[\].]$/g, ''),
    port: Number(url.port || (secure ? 443 : 80)),
    path: requestTargetOf(rest),
  };
}

/**
 * `URL` would resolve dot segments, drop an empty query and escape quotes, any of which breaks a
 * signed URL. Only what HTTP cannot carry is escaped.
 */
function requestTargetOf(rest: string): string {
  const path = rest.replace(/#.*/s, '').replace(/[^!-~]+/g, encodeURIComponent);
  return path.startsWith('/') ? path : `/${path}`;
}

/** A login with a control character does not match, which leaves its URL to be refused. */
const LOGIN = /^(\s*https?:\/\/)([^/\\?#\p{Cc}\p{Cs}]*)@/iu;

export const withoutLogin = (url: string): string => url.replace(LOGIN, '$1');

export const withMaskedLogin = (url: string): string => url.replace('://', `://${MASK}@`);

/** A URL's user name and password as Basic authentication sends them, or the mask in their place. */
export function loginOf(url: string): string | undefined {
  const written = LOGIN.exec(url)?.[2];
  if (!written || written === ':') return undefined;
  if (written === MASK) return MASK;
  const pair = written.includes(':') ? written : `${written}:`;
  // An escape can stand for any byte, and a `%` that begins none stands for itself.
  const bytes = Buffer.from(pair).toString('latin1');
  return btoa(
    bytes.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
  );
}
