import { timingSafeEqual, verify } from 'node:crypto';
import { fillTemplate, type HeaderValue, type Profile, type Template } from '@hookjet/profiles';
import { parsePublicKey, PRIVATE_KEY_PREFIX, PUBLIC_KEY_PREFIX, publicKeyOf } from './secret';
import { signedContent, signerFor } from './signer';

/** A request signed further from the receiver's clock than this may be a replay. */
const TOLERANCE_MS = 5 * 60_000;

type ReceivedHeaders = Readonly<Record<string, string | readonly string[] | undefined>>;

/** The reverse of filling a template: each value runs up to the text that follows it. */
function readValues(
  { texts, names }: Template<HeaderValue>,
  header: string,
): [HeaderValue, string][] {
  let start = texts[0]?.length ?? 0;
  return names.map((name, index) => {
    const following = texts[index + 1] ?? '';
    const end =
      index === names.length - 1
        ? header.length - following.length
        : header.indexOf(following, start);
    const value = header.slice(start, end);
    start = end + following.length;
    return [name, value];
  });
}

/** Found by their prefix, since a separator such as "," can also be part of one. */
function signaturesIn(text: string, prefix: string): string[] {
  const entries = prefix ? text.split(prefix).slice(1) : [text];
  return entries.flatMap((entry) => entry.match(/[A-Za-z0-9+/=]+/g) ?? []);
}

/**
 * What a receiver does: checks the signature and, where the profile sends one, the timestamp.
 * `secret` is an HMAC secret, or either half of an Ed25519 key.
 */
export function verifyRequest(
  profile: Profile,
  secret: string,
  headers: ReceivedHeaders,
  body: Buffer,
  now: number,
): boolean {
  const received = new Map(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const values = new Map(
    profile.headers.flatMap(([name, template]) => {
      const header = received.get(name.toLowerCase());
      return header === undefined ? [] : readValues(template, String(header));
    }),
  );
  const isFresh = (name: HeaderValue, unit: number): boolean =>
    !values.has(name) || Math.abs(now - Number(values.get(name)) * unit) <= TOLERANCE_MS;
  if (!isFresh('timestamp', 1000) || !isFresh('timestamp_ms', 1)) return false;

  const rules = profile.signature;
  const before = fillTemplate(rules.before, (name) => values.get(name) ?? '');
  const after = fillTemplate(rules.after, (name) => values.get(name) ?? '');
  const given = values.get('signatures') ?? values.get('signature') ?? '';

  const publicKey = secret.startsWith(PRIVATE_KEY_PREFIX) ? publicKeyOf(secret) : secret;
  if (publicKey.startsWith(PUBLIC_KEY_PREFIX)) {
    const key = parsePublicKey(publicKey);
    const content = signedContent(before, body, after);
    return signaturesIn(given, rules.ed25519Prefix).some(
      (signature) =>
        key !== undefined && verify(null, content, key, Buffer.from(signature, rules.encoding)),
    );
  }
  const expected = Buffer.from(signerFor(profile, 'hmac', secret)(before, body, after));
  return signaturesIn(given, rules.prefix)
    .map((signature) => Buffer.from(rules.prefix + signature))
    .some(
      (signature) => signature.length === expected.length && timingSafeEqual(signature, expected),
    );
}
