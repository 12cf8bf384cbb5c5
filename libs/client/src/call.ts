import { randomUUID } from 'node:crypto';
import type { RequestOf, Route } from './api';
import { refuseUnknown } from './options';

export interface CallOptions {
  /** A user's id or email. An admin or the operator then acts as that user. */
  readonly onBehalfOf?: string;
  /** An `etag` from an earlier response. If the thing has changed since, the call is refused. */
  readonly ifMatch?: string;
  /**
   * By default each change gets a random one. Give your own to stay idempotent across restarts.
   * With `false` none is sent, and the change is repeated only after a 429.
   */
  readonly idempotencyKey?: string | false;
  /** Ends the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** A route's `path`, `query` and `body`, and the options. A body of bytes is sent as it is. */
export type CallOf<R extends Route> = CallOptions &
  (RequestOf<R> | (Omit<RequestOf<R>, 'body'> & { readonly body: Uint8Array }));

/** The call may be left out where the route needs nothing. */
export type CallArguments<R extends Route> =
  Record<never, never> extends RequestOf<R> ? [call?: CallOf<R>] : [call: CallOf<R>];

/** An object goes as `name[member]=value`. */
type QueryValue = string | number | boolean | Readonly<Record<string, string>>;

export interface AnyCall extends CallOptions {
  readonly path?: Readonly<Record<string, string>>;
  readonly query?: Readonly<Record<string, QueryValue | undefined>>;
  readonly body?: object;
}

export interface PreparedCall {
  readonly method: string;
  /** Relative to the API's root. */
  readonly target: string;
  readonly headers?: Readonly<Record<string, string | undefined>>;
  readonly body?: string | Uint8Array;
  readonly expects?: number;
  readonly signal?: AbortSignal;
  readonly idempotencyKey?: string;
  /** Whether a second try is harmless even if the first was carried out. */
  readonly repeatable: boolean;
}

/** Its rows have keys of their own, and it refuses one for the request. */
const KEYED_BY_ROW: Route = 'POST /v1/events/outbox';

/** Each value stays one segment of the path. */
function fillPath(template: string, values: AnyCall['path']): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = values?.[name];
    if (value === undefined || value === null) throw new TypeError(`path.${name}: is required`);
    // URL parsing would drop such a segment, and the call could then act on its parent.
    if (/^\.{0,2}$/.test(value)) throw new TypeError(`"${value}" is not an id`);
    return encodeURIComponent(value);
  });
}

/** Not a `Date` or a list, which a caller without types may give for a text. */
const isMap = (value: QueryValue): value is Extract<QueryValue, object> =>
  Object.prototype.toString.call(value) === '[object Object]';

function searchOf(query: AnyCall['query'] = {}): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value === undefined || value === null) continue;
    if (!isMap(value)) search.set(name, String(value));
    else for (const [member, text] of Object.entries(value)) search.set(`${name}[${member}]`, text);
  }
  const text = search.toString();
  return text && `?${text}`;
}

/** Fixes all that is sent, so that every try is the same request. */
export function prepareCall(route: Route, call: AnyCall = {}): PreparedCall {
  const { path, query, body, onBehalfOf, ifMatch, idempotencyKey: given, signal, ...others } = call;
  refuseUnknown(others);
  const [, method, template] = /^(GET|PUT|POST|PATCH|DELETE) \/(v1\/\S+)$/.exec(route) ?? [];
  if (!method || !template) throw new TypeError(`"${route}" is not a route like "GET /v1/status"`);
  const reads = method === 'GET';
  if (reads && body !== undefined) throw new TypeError('body: a GET takes none');
  const needsKey = !reads && route !== KEYED_BY_ROW;
  const idempotencyKey = !needsKey || given === false ? undefined : (given ?? randomUUID());
  return {
    method,
    target: fillPath(template, path) + searchOf(query),
    headers: {
      'idempotency-key': idempotencyKey,
      'if-match': ifMatch,
      'x-on-behalf-of': onBehalfOf,
    },
    body: ArrayBuffer.isView(body) ? (body as Uint8Array) : JSON.stringify(body),
    signal,
    idempotencyKey,
    repeatable: !needsKey || idempotencyKey !== undefined,
  };
}
