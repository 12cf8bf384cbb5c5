import type { Fault } from './event';

export class HookjetError extends Error {
  override readonly name = 'HookjetError';
  /** The API's error code, or `NO_ANSWER` or `UNEXPECTED_ANSWER`. */
  readonly code: string;
  readonly status?: number;
  readonly errors: readonly Fault[];
  /** The ids that the events were sent under. Sending them again under these is safe. */
  readonly ids: readonly string[];

  constructor(failure: Failure, ids: readonly string[]) {
    super(failure.detail, { cause: failure.cause });
    this.code = failure.code;
    this.status = failure.status;
    this.errors = failure.errors ?? [];
    this.ids = ids;
  }
}

export interface Failure {
  readonly code: string;
  readonly detail: string;
  readonly status?: number;
  readonly errors?: readonly Fault[];
  readonly cause?: unknown;
}
