import type { AnswerOf, Route } from '@hookjet/api-types';
import { ApiError, type ProblemDetails } from './api-error';
import { site } from './site';

const MOST_SECONDS_LIMITED = 5;
/** Longer than the API lets a query wait its turn, so only a lost answer takes this long. */
const ANSWER_TIMEOUT_MS = 40_000;

/** Before each repeat of a request that got no answer. */
export const REPEAT_WAITS_MS = [500, 1500, 3000];

export interface RequestParts {
  readonly path?: Readonly<Record<string, string>>;
  /** An empty value is left out. */
  readonly query?: Readonly<Record<string, string | number | undefined>>;
  /** A string is JSON already, and goes as it is written. */
  readonly body?: object | string;
  readonly headers?: Readonly<Record<string, string>>;
}

export interface Answer {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
}

/** Builds a path in which each value is one segment, whatever characters it holds. */
export function path(texts: TemplateStringsArray, ...values: string[]): string {
  return String.raw({ raw: texts }, ...values.map(encodeURIComponent));
}

export const wait = (ms: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, ms));

/** A browser would resolve `.` and `..`, and so ask for something else. */
function segmentOf(value = ''): string {
  if (/^\.{0,2}$/.test(value))
    throw new ApiError(404, { detail: `A browser cannot ask for the ID “${value}”.` });
  return encodeURIComponent(value);
}

/** The API's root is one level above this page. */
function addressOf(template: string, parts: RequestParts): URL {
  const filled = template.replace(/\{(\w+)\}/g, (_, name: string) => segmentOf(parts.path?.[name]));
  const url = new URL(`..${filled}`, location.href);
  for (const [name, value] of Object.entries(parts.query ?? {})) {
    if (value) url.searchParams.set(name, String(value));
  }
  return url;
}

/** One request with the given token, whatever its status. */
export async function fetchAnswer(
  route: Route,
  parts: RequestParts,
  token: string | null,
): Promise<Answer> {
  const [method, template = ''] = route.split(' ');
  const headers = new Headers(parts.headers);
  // A header takes only ASCII, and a root key may have any of its marks.
  if (token) headers.set('authorization', `Bearer ${token.replace(/[^!-~]/g, '?')}`);
  if (parts.body) headers.set('content-type', 'application/json');
  const address = addressOf(template, parts);
  try {
    const response = await fetch(address, {
      method,
      headers,
      body: typeof parts.body === 'object' ? JSON.stringify(parts.body) : parts.body,
      cache: 'no-store',
      signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS),
    });
    return { status: response.status, headers: response.headers, text: await response.text() };
  } catch {
    throw new ApiError(0);
  }
}

/** What is not JSON came from a proxy on the way, and says nothing. */
function jsonIn({ text }: Answer): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const problemIn = (answer: Answer): ProblemDetails => jsonIn(answer) ?? {};

/** A request that was answered 429 has changed nothing, so it waits and goes again. */
export async function exchange(route: Route, parts: RequestParts): Promise<Answer> {
  for (let waited = 0; ;) {
    const answer = await site().send(route, parts);
    if (answer.status < 300) return answer;
    const seconds = Number(answer.headers.get('retry-after')) || 1;
    if (answer.status !== 429 || (waited += seconds) > MOST_SECONDS_LIMITED)
      throw new ApiError(answer.status, problemIn(answer));
    await wait(seconds * 1000);
  }
}

export function bodyOf<R extends Route>(answer: Answer): AnswerOf<R> {
  const body = jsonIn(answer);
  if (answer.status >= 300) throw new ApiError(answer.status, problemIn(answer));
  if (body === undefined && answer.status !== 204) throw new ApiError(0);
  return body as AnswerOf<R>;
}

export async function request<R extends Route>(
  route: R,
  parts: RequestParts = {},
): Promise<AnswerOf<R>> {
  return bodyOf<R>(await exchange(route, parts));
}

/** For JSON whose numbers must stay as they were written. */
export async function requestText(route: Route, parts: RequestParts = {}): Promise<string> {
  return (await exchange(route, parts)).text;
}
