import { createHmac, createPublicKey, timingSafeEqual, verify } from 'node:crypto';
import { type Scheme, STANDARD_SECRET_PREFIX } from './scheme';

/** Whether any signature in a header's text is one of `content`, by one key. */
export type KeyCheck = (content: Buffer, signatures: string) => boolean;

const PUBLIC_KEY_PREFIX = 'whpk_';
const PUBLIC_KEY_BYTES = 32;
const ED25519_SIGNATURE_BYTES = 64;
/** The current secret's and ten old ones'. Each that is tried hashes the body again. */
const MOST_ED25519_SIGNATURES = 11;

/** Found by their prefix, since a separator such as "," can also be part of one. */
function signaturesIn(text: string, prefix: string, encoding: 'base64' | 'hex'): Buffer[] {
  const entries = prefix ? text.split(prefix).slice(1) : [text];
  return entries
    .flatMap((entry) => entry.match(/[A-Za-z0-9+/=]+/g) ?? [])
    .flatMap((written) => {
      const bytes = Buffer.from(written, encoding);
      // Decoding skips what it cannot read.
      const exact = encoding === 'hex' ? written.toLowerCase() : written;
      return bytes.toString(encoding) === exact ? [bytes] : [];
    });
}

function ed25519Check({ signature: format }: Scheme, publicKey: string): KeyCheck {
  const raw = Buffer.from(publicKey.slice(PUBLIC_KEY_PREFIX.length), 'base64');
  if (raw.length !== PUBLIC_KEY_BYTES) {
    throw new TypeError(`secret: a public key is ${PUBLIC_KEY_PREFIX} and the base64 of 32 bytes`);
  }
  const jwk = { kty: 'OKP', crv: 'Ed25519', x: raw.toString('base64url') };
  const key = createPublicKey({ key: jwk, format: 'jwk' });
  return (content, signatures) =>
    signaturesIn(signatures, format.ed25519_prefix, format.encoding)
      .filter(({ length }) => length === ED25519_SIGNATURE_BYTES)
      .slice(0, MOST_ED25519_SIGNATURES)
      .some((signature) => verify(null, content, key, signature));
}

function hmacCheck({ signature: format }: Scheme, key: Buffer): KeyCheck {
  return (content, signatures) => {
    const expected = createHmac(format.hash, key).update(content).digest();
    return signaturesIn(signatures, format.prefix, format.encoding).some(
      (signature) => signature.length === expected.length && timingSafeEqual(signature, expected),
    );
  };
}

function decodedKey({ secretPrefix }: Scheme, secret: string): Buffer {
  const prefix = [secretPrefix, STANDARD_SECRET_PREFIX].find(
    (each) => each && secret.startsWith(each),
  );
  const encoded = secret.slice(prefix?.length);
  if (/^[\w+/-]{2,}={0,2}$/.test(encoded)) return Buffer.from(encoded, 'base64');
  throw new TypeError('secret: is not in base64, which is how this profile reads one');
}

/** No message shows the secret. */
export function checksFor(scheme: Scheme, given: unknown): KeyCheck[] {
  if (typeof given !== 'string' || given.trim() === '') throw new TypeError('secret: is required');
  const secret = given.trim();
  if (secret.startsWith('whsk_')) {
    throw new TypeError(`secret: is a private key; give the public one, ${PUBLIC_KEY_PREFIX}…`);
  }
  if (secret.startsWith(PUBLIC_KEY_PREFIX)) return [ed25519Check(scheme, secret)];
  if (scheme.signature.key === 'base64') return [hmacCheck(scheme, decodedKey(scheme, secret))];
  // Spaces around a text were probably pasted with it, but an imported secret can have its own.
  return [...new Set([secret, given])].map((text) => hmacCheck(scheme, Buffer.from(text)));
}
