import type { ErrorCode } from '@hookjet/records';
import { detailOfCode } from '@hookjet/text';

/** What became of a request. Without an `errorCode` it succeeded. */
export interface Outcome {
  readonly errorCode?: ErrorCode;
  /** Customers read this, so it never names a private address or the proxy. */
  readonly errorDetail?: string;
  readonly status?: number;
  readonly excerpt?: string;
  readonly retryAfter?: string;
}

export interface Exchange {
  /** Never rejects. */
  readonly outcome: Promise<Outcome>;
  /** Ends it now, as `interrupted` unless the receiver's status has already come. */
  interrupt(): void;
}

export interface Failure extends Outcome {
  readonly errorCode: ErrorCode;
  readonly errorDetail: string;
}

export const failure = (errorCode: ErrorCode, errorDetail: string): Failure => ({
  errorCode,
  errorDetail,
});

export const INTERRUPTED = failure('interrupted', 'the attempt was cut off on the sending side');

const CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was reset',
  EPIPE: 'the connection was reset',
  EHOSTUNREACH: 'there is no route to the host',
  ENETUNREACH: 'there is no route to the network',
  ETIMEDOUT: 'the connection timed out',
};

/** By the error's code where it has one, since a system error's message holds addresses. */
export function causeOf({ code, message }: NodeJS.ErrnoException): string {
  return code === undefined ? message : (CAUSES[code] ?? detailOfCode(code));
}

export function networkFailure(error: NodeJS.ErrnoException): Failure {
  // In TLS 1.3 a server refuses a client's certificate only after the handshake.
  if (error.code?.startsWith('ERR_SSL_')) return failure('failed_tls', causeOf(error));
  if (error.code === 'ETIMEDOUT') return failure('connection_timeout', causeOf(error));
  return failure('destination_unreachable', causeOf(error));
}
