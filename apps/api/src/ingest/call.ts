import type { Producer } from './producers';
import type { Transport } from './result';

/** Whoever an event comes from: a key, or a source. */
export interface Publisher extends Pick<Producer, 'keyId' | 'workspaces'> {
  readonly source?: string;
}

/** An authenticated request, or a source's turn. */
export interface Call {
  readonly transport: Transport;
  readonly producer: Publisher;
  readonly startedAt: number;
  readonly traceparent?: string;
  /** Of the producer and the request's `Idempotency-Key`, if it has one. */
  readonly keyHash?: string;
  /** Its producer gets no answer, so a refusal must be kept whole, and not merely noted. */
  readonly isUnanswered?: boolean;
}
