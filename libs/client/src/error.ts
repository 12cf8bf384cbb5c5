import type { Schemas } from './api';
import type { Fault } from './event';

/** An RFC 9457 problem, with the further members that some codes have. A proxy's may lack any. */
export type Problem = Partial<Schemas['ProblemDetails']> & Readonly<Record<string, unknown>>;

export interface Failure {
  readonly code: string;
  readonly detail: string;
  readonly status?: number;
  readonly problem?: Problem;
  /** The wait that the server asked for, in milliseconds. */
  readonly retryAfter: number;
  readonly cause?: unknown;
}

export class HookjetError extends Error {
  override readonly name = 'HookjetError';
  /** The API's error code, or `NO_ANSWER` or `UNEXPECTED_ANSWER`. */
  readonly code: string;
  readonly status?: number;
  readonly errors: readonly Fault[];
  /** The whole refusal, if it was JSON. */
  readonly problem?: Problem;
  /** The wait that the server last asked for, in milliseconds; 0 if none. */
  readonly retryAfter: number;
  /** The ids that the events were sent under. Sending them again under these is safe. */
  readonly ids: readonly string[];
  /** The key that a change was sent under. Sending it again under this is safe. */
  readonly idempotencyKey?: string;

  constructor(failure: Failure, ids: readonly string[] = [], idempotencyKey?: string) {
    super(failure.detail, { cause: failure.cause });
    this.code = failure.code;
    this.status = failure.status;
    this.errors = failure.problem?.errors ?? [];
    this.problem = failure.problem;
    this.retryAfter = failure.retryAfter;
    this.ids = ids;
    this.idempotencyKey = idempotencyKey;
  }
}
