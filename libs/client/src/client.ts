import { randomUUID } from 'node:crypto';
import type { AnswerOf, ItemOf, ListRoute, Page, Route } from './api';
import { type AnyCall, type CallArguments, prepareCall, type PreparedCall } from './call';
import { HookjetError } from './error';
import type { AnyCatalog, Catalog, EventOf, HookjetEvent, Receipt, Result } from './event';
import {
  type Answer,
  exchange,
  type HookjetResponse,
  type HttpRequest,
  retryAfterIn,
} from './exchange';
import { Gatherer, type Post } from './gatherer';
import { authorizationWith, baseUrlOf, flag, milliseconds, refuseUnknown } from './options';
import { Backoff, failedForNow, isTransient } from './retries';

export interface ClientOptions {
  /** Where the API is served, such as `http://127.0.0.1:8470`. */
  readonly url: string;
  /** The operator key, a producer key or a workspace key. */
  readonly key: string;
  /** Milliseconds after which no new try starts; 60,000 by default. Keep it inside the idempotency window. */
  readonly retryFor?: number;
  /** Milliseconds that one try may take; 15,000 by default. */
  readonly timeout?: number;
  /** Makes the id of an event that has none; a UUID by default. */
  readonly newId?: () => string;
  /** Whether concurrent `publish` calls share requests; true by default. */
  readonly gather?: boolean;
}

const LARGEST_PAGE = 250;

/** Each event has an id before its first try, so no retry can send it twice. */
const publishing = (target: string, body: string): PreparedCall => ({
  method: 'POST',
  target,
  body,
  expects: 202,
  repeatable: true,
});

/** Calls Hookjet over REST. With a catalog, `publish` takes only its types, each with its data. */
export class HookjetClient<Events extends Catalog<Events> = AnyCatalog> {
  readonly #base: URL;
  readonly #authorization: string;
  readonly #retryFor: number;
  readonly #timeout: number;
  readonly #newId: () => string;
  readonly #gatherer?: Gatherer;

  constructor(options: ClientOptions) {
    const {
      url,
      key,
      retryFor = 60_000,
      timeout = 15_000,
      newId,
      gather = true,
      ...others
    } = options;
    refuseUnknown(others);
    this.#base = baseUrlOf(url);
    this.#authorization = authorizationWith(key);
    this.#retryFor = milliseconds('retryFor', retryFor, 0);
    this.#timeout = milliseconds('timeout', timeout, 1);
    this.#newId = newId ?? randomUUID;
    if (flag('gather', gather)) {
      const post: Post = (target, body) => exchange(this.#requestFor(publishing(target, body)));
      this.#gatherer = new Gatherer(post, this.#timeout);
    }
  }

  /** Resolves once the event is stored. Rejects with a HookjetError. */
  async publish(event: EventOf<Events>): Promise<Receipt> {
    const { id, json } = this.#identify(event);
    const backoff = new Backoff(this.#retryFor);
    const first = await this.#gatherer?.send(json);
    if (first && 'body' in first) return first.body;
    if (first && !(isTransient(first) && (await backoff.wait(first.retryAfter)))) {
      throw new HookjetError(first, [id]);
    }
    // Retries go alone, since each has its own wait and deadline.
    const answer = await this.#send<Receipt>(publishing('v1/events', json), backoff);
    if ('body' in answer) return answer.body;
    throw new HookjetError(answer, [id]);
  }

  /**
   * One result for each event, in order. Events that could not be stored for now are sent again.
   * Rejects with a HookjetError only if the batch as a whole was never answered with results.
   */
  async publishBatch(events: readonly EventOf<Events>[]): Promise<Result[]> {
    let waiting = events.map((event, place) => ({ place, ...this.#identify(event) }));
    const results: Result[] = [];
    const backoff = new Backoff(this.#retryFor);
    while (waiting.length > 0) {
      const body = `{"events":[${waiting.map(({ json }) => json).join(',')}]}`;
      const call = publishing('v1/events/batch', body);
      const answer = await this.#send<AnswerOf<'POST /v1/events/batch'>>(call, backoff);
      if (!('body' in answer)) {
        if (results.length > 0) break;
        const ids = waiting.map(({ id }) => id);
        throw new HookjetError(answer, ids);
      }
      waiting = waiting.filter(({ place, id }, index) => {
        const result = { id, ...answer.body.results[index] } as Result;
        results[place] = result;
        return failedForNow(result);
      });
      if (waiting.length > 0 && !(await backoff.wait(retryAfterIn(answer.headers)))) break;
    }
    return results;
  }

  /** Calls any route, and resolves to the answer's body. Rejects with a HookjetError. */
  async request<R extends Route>(route: R, ...[call]: CallArguments<R>): Promise<AnswerOf<R>> {
    return (await this.#call<AnswerOf<R>>(route, call as AnyCall)).body;
  }

  /** As `request`, with the answer's `etag`, `status` and `headers` beside its `body`. */
  response<R extends Route>(
    route: R,
    ...[call]: CallArguments<R>
  ): Promise<HookjetResponse<AnswerOf<R>>> {
    return this.#call(route, call as AnyCall);
  }

  /** Every item of a list. A page is fetched when the last has been used; `limit` is its size. */
  async *list<R extends ListRoute>(
    route: R,
    ...[call]: CallArguments<R>
  ): AsyncGenerator<ItemOf<R>, void, undefined> {
    const { query: given, ...rest } = (call ?? {}) as AnyCall;
    let query: AnyCall['query'] = { ...given, limit: given?.limit ?? LARGEST_PAGE };
    for (;;) {
      const { body: page }: HookjetResponse<Page<ItemOf<R>>> = await this.#call(route, {
        ...rest,
        query,
      });
      yield* page.data;
      if (!page.next_cursor) return;
      query = { ...query, cursor: page.next_cursor };
    }
  }

  /** An `idempotency_key` does the work of an id, which is then left to Hookjet. */
  #identify(event: HookjetEvent): { id: string; json: string } {
    const key = event.idempotency_key;
    const id = event.id ?? key ?? this.#newId();
    return { id, json: JSON.stringify(key ? event : { ...event, id }) };
  }

  async #call<Body>(route: Route, call?: AnyCall): Promise<HookjetResponse<Body>> {
    const prepared = prepareCall(route, call);
    const answer = await this.#send<Body>(prepared);
    if ('body' in answer) return answer;
    throw new HookjetError(answer, [], prepared.idempotencyKey);
  }

  #requestFor(call: PreparedCall): HttpRequest {
    const headers = new Headers({ authorization: this.#authorization });
    if (call.body !== undefined) headers.set('content-type', 'application/json');
    for (const [name, value] of Object.entries(call.headers ?? {})) {
      if (value !== undefined) headers.set(name, value);
    }
    return { ...call, url: new URL(call.target, this.#base), headers, timeout: this.#timeout };
  }

  /** Tries until the call succeeds, is refused for good, or has no time left. */
  async #send<Body>(
    call: PreparedCall,
    backoff = new Backoff(this.#retryFor, call.signal),
  ): Promise<Answer<Body>> {
    const request = this.#requestFor(call);
    for (;;) {
      const answer = await exchange<Body>(request);
      if ('body' in answer) return answer;
      // A request that was answered 429 has changed nothing.
      const mayRepeat = call.repeatable ? isTransient(answer) : answer.status === 429;
      if (!mayRepeat || !(await backoff.wait(answer.retryAfter))) return answer;
    }
  }
}
