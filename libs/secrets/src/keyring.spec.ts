import { randomBytes } from 'node:crypto';
import { inspect } from 'node:util';
import { hashToken, Keyring, SecretUnreadable } from '.';

const [oldKey, newKey] = [randomBytes(32), randomBytes(32)];
const keyring = new Keyring(oldKey, []);
const sealed = keyring.seal('whsec_é✓', 'endpoint 1');

test('a secret opens again, and is sealed differently each time', () => {
  expect(keyring.open(sealed, 'endpoint 1')).toBe('whsec_é✓');
  expect(keyring.seal('whsec_é✓', 'endpoint 1')).not.toBe(sealed);
});

test('a secret that was moved, changed or cut short does not open', () => {
  const flipped = sealed.slice(0, 30) + (sealed[30] === 'A' ? 'B' : 'A') + sealed.slice(31);
  expect(() => keyring.open(sealed, 'endpoint 2')).toThrow(SecretUnreadable);
  for (const damaged of [flipped, sealed.slice(0, 20), sealed.replace('v1', 'v2'), '']) {
    expect(() => keyring.open(damaged, 'endpoint 1')).toThrow(SecretUnreadable);
  }
});

test('after a change of key, the previous one only opens', () => {
  const rotated = new Keyring(newKey, [oldKey]);
  const resealed = rotated.seal(rotated.open(sealed, 'endpoint 1'), 'endpoint 1');
  expect([rotated.isCurrent(sealed), rotated.isCurrent(resealed)]).toEqual([false, true]);
  expect(() => keyring.open(resealed, 'endpoint 1')).toThrow(rotated.currentKeyId);
});

test('without a key nothing is sealed', () => {
  expect(new Keyring(undefined, []).configured).toBe(false);
  expect(() => new Keyring(undefined, []).seal('a', 'b')).toThrow('HOOKJET_SECRETS_KEY');
});

test('a keyring that is logged shows no key', () => {
  expect(inspect(keyring, { depth: 5 }) + JSON.stringify(keyring)).not.toContain('Buffer');
});

test('a token is hashed as plain SHA-256, so hashes can be imported', () => {
  expect(hashToken('abc')).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
});
