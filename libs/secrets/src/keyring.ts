import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';

const FORMAT = 'v1';
const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export class SecretUnreadable extends Error {}

/** Derived from the key, so that processes agree on it without being told. */
function idOf(key: Buffer): string {
  if (key.length !== KEY_BYTES) throw new RangeError(`a secrets key has ${KEY_BYTES} bytes`);
  return createHmac('sha256', key).update('hookjet key id').digest('hex').slice(0, 12);
}

/**
 * Encrypts secrets at rest as `v1.<key id>.<nonce, ciphertext and tag in base64url>`. The context
 * is authenticated with them, so a value copied to another row does not open there.
 */
export class Keyring {
  readonly configured: boolean;
  readonly currentKeyId: string | undefined;
  // Private in the language's sense, so that logging a keyring shows no key.
  readonly #current: Buffer | undefined;
  readonly #keys: ReadonlyMap<string, Buffer>;

  constructor(current: Buffer | undefined, previous: readonly Buffer[] = []) {
    this.configured = current !== undefined;
    this.currentKeyId = current && idOf(current);
    this.#current = current;
    this.#keys = new Map(
      (current ? [current, ...previous] : previous).map((key) => [idOf(key), key]),
    );
  }

  seal(plain: string, context: string): string {
    if (!this.#current) throw new Error('HOOKJET_SECRETS_KEY is not set');
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#current, nonce).setAAD(Buffer.from(context));
    const box = Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
    return `${FORMAT}.${this.currentKeyId}.${box.toString('base64url')}`;
  }

  open(sealed: string, context: string): string {
    const [format, keyId, encoded] = sealed.split('.');
    if (format !== FORMAT || !keyId || !encoded) {
      throw new SecretUnreadable(
        'the secret is stored in a format that this release does not know',
      );
    }
    const key = this.#keys.get(keyId);
    if (!key) throw new SecretUnreadable(`this process lacks the secrets key with the id ${keyId}`);
    const box = Buffer.from(encoded, 'base64url');
    try {
      const nonce = box.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(context)).setAuthTag(box.subarray(-TAG_BYTES));
      const plain = decipher.update(box.subarray(NONCE_BYTES, -TAG_BYTES));
      return Buffer.concat([plain, decipher.final()]).toString();
    } catch (cause) {
      throw new SecretUnreadable('the secret is damaged, or belongs to something else', { cause });
    }
  }

  isCurrent(sealed: string): boolean {
    return this.configured && sealed.startsWith(`${FORMAT}.${this.currentKeyId}.`);
  }
}
