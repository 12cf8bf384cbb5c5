import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AnswerOf,
  type CallArguments,
  HookjetClient,
  HookjetError,
  type HookjetResponse,
  type ItemOf,
  type ListRoute,
  type Page,
  type Problem,
  type RequestOf,
  type Route,
} from '@hookjet/client';
import { loadClientSettings } from '@hookjet/settings';
import { Failure } from '../failure';
import { DataDirectory } from '../run/data-directory';
import { addressOf } from '../run/listening';

/** What makes a change safe to repeat, or to make beside someone else's. */
export interface Conditions {
  idempotencyKey?: string;
  ifMatch?: string;
}

/** A body that is a Buffer is sent as it is. */
export type Request<R extends Route> =
  RequestOf<R> | (Omit<RequestOf<R>, 'body'> & { body: Buffer });

const MAX_PAGE = 250;
/** How long a command waits in all, while its key is over its rate limit. */
const MOST_MS_LIMITED = 30_000;
const FORCEABLE = ['PROFILE_IN_USE', 'WORKSPACE_HAS_ENDPOINTS'];

/** The API said no. */
export class Refused extends Failure {
  readonly isForceable: boolean;

  constructor(
    readonly status: number,
    readonly problem: Problem,
  ) {
    const { code = `HTTP ${status}`, detail = 'The request was refused', errors = [] } = problem;
    const faults = errors.map(({ location, message }) => `${location}: ${message}`);
    const unsaid = faults.filter((fault) => !detail.includes(fault));
    // Nothing forces the deletion of a profile that is used.
    const hint =
      FORCEABLE.includes(code) && !('used_by' in problem) ? ['Add --force to do it anyway'] : [];
    super([`${detail} (${code})`, ...unsaid, ...hint].join('\n  '));
    this.isForceable = hint.length > 0;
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

function failureOf({ status, problem, cause }: HookjetError, url: string): Failure {
  if (status === undefined) {
    const { code, message } = ((cause as Error).cause ?? cause) as NodeJS.ErrnoException;
    const connected = CUT_OFF.test(code ?? '');
    return new Unanswered(`Hookjet cannot be reached at ${url}: ${code ?? message}`, connected);
  }
  if (problem) return new Refused(status, problem);
  const message = `${url} answered ${status}, but not as Hookjet does: check HOOKJET_URL`;
  return GATEWAY_STATUSES.includes(status) ? new Unanswered(message, true) : new Failure(message);
}

/** The SDK's client as a terminal needs it: an outage is reported at once, in words for people. */
export class ApiClient {
  constructor(
    readonly url: string,
    readonly key: string,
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
    return (await this.exchange(route, request, conditions)).body;
  }

  /** Up to `limit` items, over as many pages as that takes. */
  async list<R extends ListRoute>(
    route: R,
    request: NoInfer<RequestOf<R>>,
    limit = Infinity,
  ): Promise<Page<ItemOf<R>>> {
    const data: ItemOf<R>[] = [];
    for (let cursor: string | undefined; ;) {
      const query = { ...request.query, cursor, limit: Math.min(MAX_PAGE, limit - data.length) };
      const page = (await this.exchange(route, { ...request, query })).body as Page<ItemOf<R>>;
      data.push(...page.data);
      if (!page.next_cursor || data.length >= limit) return { data, next_cursor: page.next_cursor };
      cursor = page.next_cursor;
    }
  }

  /** A record with its `ETag`. */
  async getVersion<R extends Route>(
    route: R,
    request: NoInfer<RequestOf<R>>,
  ): Promise<{ record: AnswerOf<R>; text: string; etag?: string }> {
    const { body, text, etag } = await this.exchange(route, request);
    return { record: body, text, etag };
  }

  /** A request that was answered 429 has changed nothing, so it can go again. */
  private async exchange<R extends Route>(
    route: R,
    request: object,
    { idempotencyKey, ifMatch }: Conditions = {},
  ): Promise<HookjetResponse<AnswerOf<R>>> {
    const { url, key } = this;
    const call = { ...request, ifMatch, idempotencyKey: idempotencyKey ?? false };
    for (let waited = 0; ;) {
      try {
        const client = new HookjetClient({ url, key, retryFor: 0, timeout: Infinity });
        return await client.response(route, ...([call] as CallArguments<R>));
      } catch (error) {
        // The SDK names a bad key or id before it sends anything.
        if (error instanceof TypeError) throw new Failure(error.message);
        if (!(error instanceof HookjetError)) throw error;
        const wait = Math.max(1000, error.retryAfter);
        if (error.status !== 429 || (waited += wait) > MOST_MS_LIMITED) throw failureOf(error, url);
        await sleep(wait);
      }
    }
  }
}
