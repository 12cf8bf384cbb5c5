import { hash } from 'node:crypto';

/** Tokens are long and random, so a fast hash without salt is enough, and can be looked up. */
export function hashToken(token: string): string {
  return hash('sha256', token);
}
