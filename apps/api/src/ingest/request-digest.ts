import { createHash } from 'node:crypto';
import { canonicalEvent } from '@hookjet/payload';
import type { Reading } from './checker';
import { isRefused } from './result';

/** Tells one request under an `Idempotency-Key` from another, by what its events say. */
export class RequestDigest {
  private readonly hash = createHash('sha256');

  /** `keyHash` is of the producer and their key. */
  constructor(readonly keyHash: string) {
    this.hash.update(keyHash);
  }

  add(reading: Reading): void {
    this.hash.update(isRefused(reading) ? JSON.stringify(reading.detail) : canonicalEvent(reading));
  }

  finish(): string {
    return this.hash.digest('hex');
  }
}
