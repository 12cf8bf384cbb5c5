import { MASK } from './excerpt';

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
