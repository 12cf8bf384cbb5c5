export { Keyring, SecretUnreadable } from './keyring';
export { hashToken } from './token';
