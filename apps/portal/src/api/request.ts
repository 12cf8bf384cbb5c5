import { link } from './link';

export interface Fault {
  readonly location: string;
  readonly message: string;
}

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

export type Query = Record<string, string | number | null | undefined>;

export interface RequestOptions {
  readonly method?: 'POST' | 'PATCH' | 'DELETE';
  readonly query?: Query;
  readonly body?: object;
}

/** Builds a path in which each value is one segment, whatever characters it holds. */
export function path(texts: TemplateStringsArray, ...values: string[]): string {
  return String.raw({ raw: texts }, ...values.map(encodeURIComponent));
}

async function refusalOf(response: Response): Promise<ApiError> {
  const problem = (await response.json().catch(() => ({}))) as {
    detail?: string;
    errors?: Fault[];
  };
  const detail = problem.detail ?? `The server answered with status ${response.status}.`;
  return new ApiError(response.status, detail, problem.errors);
}

/** `route` is relative to the API's root, one level above this page. */
export async function request<T>(route: string, options: RequestOptions = {}): Promise<T> {
  const url = new URL(`..${route}`, location.href);
  for (const [name, value] of Object.entries(options.query ?? {})) {
    if (value) url.searchParams.set(name, String(value));
  }
  const headers = new Headers();
  if (link.token) headers.set('authorization', `Bearer ${encodeURIComponent(link.token)}`);
  if (options.body) headers.set('content-type', 'application/json');
  const response = await fetch(url, {
    method: options.method,
    headers,
    body: options.body && JSON.stringify(options.body),
    cache: 'no-store',
  }).catch(() => {
    throw new ApiError(0, 'The server could not be reached. Check your connection.');
  });
  if (!response.ok) throw await refusalOf(response);
  return (response.status === 204 ? undefined : await response.json()) as T;
}
