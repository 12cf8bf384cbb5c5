import type { AnswerOf, Route, Schemas } from '@hookjet/api-types';
import { link } from './link';
import type { Fault } from './types';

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
  const problem = (await response.json().catch(() => ({}))) as Partial<Schemas['ProblemDetails']>;
  const detail = problem.detail ?? `The server answered with status ${response.status}.`;
  return new ApiError(response.status, detail, problem.errors);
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
  const response = await fetch(url, {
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
