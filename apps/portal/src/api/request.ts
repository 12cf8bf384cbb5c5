import type { AnswerOf, Route, Schemas } from '@hookjet/api-types';
import { link } from './link';
import type { Fault } from './types';

const MOST_SECONDS_LIMITED = 5;

/** A refusal by the API. Status 0 means that no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly faults: readonly Fault[] = [],
  ) {
    super(detail);
  }

  get isTemporary(): boolean {
    return this.status === 0 || this.status >= 500;
  }
}

export interface RequestParts {
  readonly path?: Readonly<Record<string, string>>;
  /** An empty value is left out. */
  readonly query?: Readonly<Record<string, string | number | undefined>>;
  readonly body?: object;
}

/** Builds a path in which each value is one segment, whatever characters it holds. */
export function path(texts: TemplateStringsArray, ...values: string[]): string {
  return String.raw({ raw: texts }, ...values.map(encodeURIComponent));
}

async function refusalOf(response: Response): Promise<ApiError> {
  if (response.status === 429)
    return new ApiError(429, 'Too many requests were made at once. Try again in a moment.');
  const problem = (await response.json().catch(() => ({}))) as Partial<Schemas['ProblemDetails']>;
  const detail = problem.detail ?? `The server answered with status ${response.status}.`;
  return new ApiError(response.status, detail, problem.errors);
}

/** A request that was answered 429 has changed nothing, so a short wait is better than an error. */
async function fetchPatiently(url: URL, init: RequestInit): Promise<Response> {
  for (let waited = 0; ;) {
    const response = await fetch(url, init);
    const seconds = Number(response.headers.get('retry-after')) || 1;
    if (response.status !== 429 || (waited += seconds) > MOST_SECONDS_LIMITED) return response;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}

/** The API's root is one level above this page. */
export async function request<R extends Route>(
  route: R,
  parts: RequestParts = {},
): Promise<AnswerOf<R>> {
  const [method, template = ''] = route.split(' ');
  const filled = template.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(parts.path?.[name] ?? ''),
  );
  const url = new URL(`..${filled}`, location.href);
  for (const [name, value] of Object.entries(parts.query ?? {})) {
    if (value) url.searchParams.set(name, String(value));
  }
  const headers = new Headers();
  if (link.token) headers.set('authorization', `Bearer ${encodeURIComponent(link.token)}`);
  if (parts.body) headers.set('content-type', 'application/json');
  const response = await fetchPatiently(url, {
    method,
    headers,
    body: parts.body && JSON.stringify(parts.body),
    cache: 'no-store',
  }).catch(() => {
    throw new ApiError(0, 'The server could not be reached. Check your connection.');
  });
  if (!response.ok) throw await refusalOf(response);
  return (response.status === 204 ? undefined : await response.json()) as AnswerOf<R>;
}
