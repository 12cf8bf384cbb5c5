import type { Schemas } from '@hookjet/api-types';
import { site } from './site';
import type { Fault } from './types';

export type ProblemDetails = Partial<Schemas['ProblemDetails']> & { readonly reason?: string };

/** In a customer's words, for the codes whose own `detail` is written for a programmer. */
const PLAIN_WORDS: Readonly<Record<string, string>> = {
  RATE_LIMITED: 'Too many requests were made at once. Try again in a moment.',
  PRECONDITION_FAILED: 'Someone else has just changed it. Check what it says now, and try again.',
  READ_ONLY: 'This page is read-only.',
  ADMIN_REQUIRED: 'Only admins manage webhooks here.',
  WORKSPACE_SCOPE_NEEDS_ADMIN: 'Only admins can add an endpoint for the whole workspace.',
  WEBHOOKS_DISABLED: 'Webhooks are switched off for this workspace.',
  WORKSPACE_SCOPE_DISABLED: 'Workspace-wide endpoints are switched off for this workspace.',
  NOT_ENDPOINT_OWNER: 'Only the user that it belongs to can change it.',
  ENDPOINT_KEY_DELETED: 'The API key that created it was deleted. Add a new endpoint in its place.',
  ENDPOINT_LIMIT_REACHED: 'This workspace has as many endpoints as it may. Delete one first.',
  ENDPOINT_NOT_FOUND: 'The endpoint has been deleted.',
  ENDPOINT_DISABLED: 'The endpoint is off. Turn it on first.',
  ENDPOINT_BLOCKED: 'The endpoint gets no events at present. Its page says why.',
  OPERATOR_REQUIRED: 'Only the provider can do this. Ask their support.',
  JOB_ENDED: 'It had already ended.',
  TOO_MANY_SECRETS: 'Too many old secrets still sign. Revoke one, or wait until one stops.',
};

const UNAVAILABLE = 'The service is not available just now.';

export const explainRefusal = (code: string): string | undefined => PLAIN_WORDS[code];

function wordsFor(status: number, problem: ProblemDetails): string {
  if (status === 0) return 'The server could not be reached. Check your connection.';
  const usual = status >= 500 ? UNAVAILABLE : problem.detail;
  return site().explain(status, problem) ?? usual ?? `The server answered with status ${status}.`;
}

/** A request that did not succeed, in the reader's words. Status 0 means that no answer came. */
export class ApiError extends Error {
  readonly code: string | undefined;
  readonly faults: readonly Fault[];

  constructor(
    readonly status: number,
    problem: ProblemDetails = {},
  ) {
    super(wordsFor(status, problem));
    this.code = problem.code;
    this.faults = problem.errors ?? [];
  }

  get isTemporary(): boolean {
    return this.status === 0 || this.status >= 500;
  }
}
