import { setTimeout as sleep } from 'node:timers/promises';
import type { AnswerOf, ItemOf, ListRoute, Page, RequestOf, Route, Schemas } from '@hookjet/client';
import { loadClientSettings } from '@hookjet/settings';
import { Failure } from '../failure';
import { DataDirectory } from '../run/data-directory';
import { addressOf } from '../run/listening';

/** A proxy's refusal may lack any of its fields. */
type Problem = Partial<Schemas['ProblemDetails']>;

/** What makes a change safe to repeat, or to make beside someone else's. */
export interface Conditions {
  idempotencyKey?: string;
  ifMatch?: string;
}

/** A body that is a Buffer is sent as it is. */
export type Request<R extends Route> =
  RequestOf<R> | (Omit<RequestOf<R>, 'body'> & { body: Buffer });

interface AnyRequest {
  path?: Record<string, string>;
  query?: Record<string, string | number | undefined>;
  body?: object;
}

interface Reply {
  status: number;
  text: string;
  etag?: string;
  /** In seconds; 0 if it has none. */
  retryAfter: number;
}

const MAX_PAGE = 250;
/** How long a command waits in all, while its key is over its rate limit. */
const MOST_SECONDS_LIMITED = 30;
const FORCEABLE = ['PROFILE_IN_USE', 'WORKSPACE_HAS_ENDPOINTS'];

/** The API said no. */
export class Refused extends Failure {
  constructor(
    readonly status: number,
    readonly problem: Problem,
  ) {
    const { code = `HTTP ${status}`, detail = 'The request was refused', errors = [] } = problem;
    const faults = errors.map(({ location, message }) => `${location}: ${message}`);
    const unsaid = faults.filter((fault) => !detail.includes(fault));
    const hint = FORCEABLE.includes(code) ? ['Add --force to do it anyway'] : [];
    super([`${detail} (${code})`, ...unsaid, ...hint].join('\n  '));
  }
}

/** No answer came from Hookjet, which may have acted all the same if it was `connected`. */
export class Unanswered extends Failure {
  constructor(
    message: string,
    readonly connected: boolean,
  ) {
    super(message);
  }
}

const CUT_OFF = /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT))$/;
const GATEWAY_STATUSES = [502, 503, 504];

/** Each value stays one segment of the path. */
function targetOf(template: string, { path = {}, query = {} }: AnyRequest): string {
  const filled = template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = path[name] ?? '';
    // URL parsing would drop such a segment, and a command could then act on its parent.
    if (/^\.{0,2}$/.test(value)) throw new Failure(`"${value}" is not an id`);
    return encodeURIComponent(value);
  });
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) search.set(name, String(value));
  }
  return search.size > 0 ? `${filled}?${search.toString()}` : filled;
}

export class ApiClient {
  constructor(
    readonly url: string,
    private readonly key: string,
  ) {}

  /** HOOKJET_URL with HOOKJET_KEY, or else the local `up` with its operator key. */
  static fromSettings(): ApiClient {
    const settings = loadClientSettings();
    if (settings.url && settings.key) return new ApiClient(settings.url, settings.key);
    const data = new DataDirectory(settings.dataDir);
    const local = data.running()?.url ?? `http://${addressOf(settings, settings.httpPort)}`;
    // The local key is never sent to another server.
    if (settings.url && settings.url !== local) {
      throw new Failure('HOOKJET_KEY must be set when HOOKJET_URL is');
    }
    const key = settings.key ?? settings.operatorKey ?? data.keys().operator_key;
    if (key !== undefined) return new ApiClient(local, key);
    throw new Failure(
      `No hookjet up has run with ${data.path}. Start one, or set HOOKJET_URL and HOOKJET_KEY`,
    );
  }

  async send<R extends Route>(
    route: R,
    request: NoInfer<Request<R>>,
    conditions: Conditions = {},
  ): Promise<AnswerOf<R>> {
    return this.read(await this.exchange(route, request as AnyRequest, conditions));
  }

  /** Up to `limit` items, over as many pages as that takes. */
  async list<R extends ListRoute>(
    route: R,
    request: NoInfer<RequestOf<R>>,
    limit = Infinity,
  ): Promise<Page<ItemOf<R>>> {
    const { path, query: filters } = request as AnyRequest;
    const data: ItemOf<R>[] = [];
    for (let cursor: string | undefined; ;) {
      const query = { ...filters, cursor, limit: Math.min(MAX_PAGE, limit - data.length) };
      const page = this.read<Page<ItemOf<R>>>(await this.exchange(route, { path, query }, {}));
      data.push(...page.data);
      if (!page.next_cursor || data.length >= limit) return { data, next_cursor: page.next_cursor };
      cursor = page.next_cursor;
    }
  }

  /** A record with its `ETag`. */
  async getVersion<R extends Route>(
    route: R,
    request: NoInfer<RequestOf<R>>,
  ): Promise<{ record: AnswerOf<R>; etag?: string }> {
    const reply = await this.exchange(route, request, {});
    return { record: this.read(reply), etag: reply.etag };
  }

  private read<T>({ status, text }: Reply): T {
    let answer: unknown;
    try {
      answer = JSON.parse(text || '{}');
    } catch {
      const message = `${this.url} answered ${status}, but not as Hookjet does: check HOOKJET_URL`;
      throw GATEWAY_STATUSES.includes(status)
        ? new Unanswered(message, true)
        : new Failure(message);
    }
    if (status >= 300) throw new Refused(status, answer as Problem);
    return answer as T;
  }

  /** A request that was answered 429 has changed nothing, so it can go again. */
  private async exchange(
    route: Route,
    request: AnyRequest,
    conditions: Conditions,
  ): Promise<Reply> {
    for (let waited = 0; ;) {
      const reply = await this.exchangeOnce(route, request, conditions);
      const seconds = Math.max(1, reply.retryAfter);
      if (reply.status !== 429 || (waited += seconds) > MOST_SECONDS_LIMITED) return reply;
      await sleep(seconds * 1000);
    }
  }

  private async exchangeOnce(
    route: Route,
    request: AnyRequest,
    { idempotencyKey, ifMatch }: Conditions,
  ): Promise<Reply> {
    const [method, template = ''] = route.split(' ');
    const url = this.url + targetOf(template, request);
    const { body } = request;
    try {
      const response = await fetch(url, {
        method,
        headers: {
          authorization: `Bearer ${this.key}`,
          ...(body && { 'content-type': 'application/json' }),
          ...(idempotencyKey !== undefined && { 'idempotency-key': idempotencyKey }),
          ...(ifMatch !== undefined && { 'if-match': ifMatch }),
        },
        body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
        redirect: 'manual',
      });
      const etag = response.headers.get('etag') ?? undefined;
      const retryAfter = Number(response.headers.get('retry-after')) || 0;
      return { status: response.status, text: await response.text(), etag, retryAfter };
    } catch (error) {
      const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      throw new Unanswered(
        `Hookjet cannot be reached at ${this.url}: ${code ?? message}`,
        CUT_OFF.test(code ?? ''),
      );
    }
  }
}
