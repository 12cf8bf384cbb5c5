import type { Failure, Problem } from './error';

export interface HttpRequest {
  readonly method: string;
  readonly url: URL;
  readonly headers: Headers;
  readonly body?: string | Uint8Array;
  /** The only status that is a success. By default, any 2xx is. */
  readonly expects?: number;
  /** In milliseconds. */
  readonly timeout: number;
  readonly signal?: AbortSignal;
}

export interface HookjetResponse<Body> {
  readonly body: Body;
  /** The body before it was parsed, which rounds a number such as 9007199254740993. */
  readonly text: string;
  readonly status: number;
  readonly headers: Headers;
  /** The version of an endpoint or a profile, for `ifMatch`. */
  readonly etag?: string;
}

export type Answer<Body> = HookjetResponse<Body> | Failure;

/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** In milliseconds; 0 if the answer asks for no wait. */
export function retryAfterIn(headers: Headers): number {
  const header = headers.get('retry-after') ?? '';
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait > 0 ? wait : 0;
}

function objectIn(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function read<Body>(request: HttpRequest, response: Response, text: string): Answer<Body> {
  const { status, headers, ok } = response;
  const body = objectIn(text);
  if (ok && status === (request.expects ?? status) && (body || status === 204)) {
    return { body: body as Body, text, status, headers, etag: headers.get('etag') ?? undefined };
  }
  const problem = ok ? undefined : (body as Problem | undefined);
  const foreign = `The answer from ${request.url.origin} (status ${status}) is not Hookjet's`;
  return {
    code: typeof problem?.code === 'string' ? problem.code : 'UNEXPECTED_ANSWER',
    detail: typeof problem?.detail === 'string' ? problem.detail : foreign,
    status,
    problem,
    retryAfter: retryAfterIn(headers),
  };
}

/** One try. What went wrong is part of the answer: it rejects only when the caller aborts. */
export async function exchange<Body>(request: HttpRequest): Promise<Answer<Body>> {
  const { method, url, headers, body, timeout, signal } = request;
  signal?.throwIfAborted();
  // Not AbortSignal.any: on Node 20 a timeout inside one can be collected before it fires.
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(
    () => stop.abort(new DOMException(`No answer within ${timeout} ms`, 'TimeoutError')),
    Math.min(timeout, LONGEST_TIMER_MS),
  );
  signal?.addEventListener('abort', abort);
  try {
    const init = { method, headers, body, redirect: 'manual', signal: stop.signal } as const;
    const response = await fetch(url, init);
    return read(request, response, await response.text());
  } catch (cause) {
    signal?.throwIfAborted();
    const detail = `Hookjet did not answer at ${url.origin}`;
    return { code: 'NO_ANSWER', detail, cause, retryAfter: 0 };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}
