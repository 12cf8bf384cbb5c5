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

export type Answer<Body> = ({ readonly body: Body } | { readonly failure: Failure }) & {
  /** The wait that the server asked for, in milliseconds. */
  readonly retryAfter: number;
};

function waitOf(header: string | null): number {
  if (header === null) return 0;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait > 0 ? wait : 0;
}

export function isTransient({ status }: Failure): boolean {
  return status === undefined || status === 408 || status === 429 || status >= 500;
}

/** One try. It never rejects: what went wrong is part of the answer. */
export async function post<Body>(url: URL, request: RequestInit): Promise<Answer<Body>> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(url, { ...request, method: 'POST', redirect: 'manual' });
    text = await response.text();
  } catch (cause) {
    const detail = `Hookjet did not answer at ${url.origin}`;
    return { failure: { code: 'NO_ANSWER', detail, cause }, retryAfter: 0 };
  }
  const { status } = response;
  const retryAfter = waitOf(response.headers.get('retry-after'));
  const detail = `The answer from ${url.origin} (status ${status}) is not Hookjet's`;
  const foreign: Failure = { code: 'UNEXPECTED_ANSWER', detail, status };
  try {
    const body: unknown = JSON.parse(text);
    if (status === 202) return { body: body as Body, retryAfter };
    return { failure: { ...foreign, ...(body as Partial<Failure>), status }, retryAfter };
  } catch (cause) {
    return { failure: { ...foreign, cause }, retryAfter };
  }
}
