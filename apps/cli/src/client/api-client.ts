import { loadClientSettings } from '@hookjet/settings';
import { Failure } from '../failure';
import { DataDirectory } from '../run/data-directory';
import { addressOf } from '../run/listening';
import type { Fields } from '../terminal/output';

export interface Problem {
  code?: string;
  detail?: string;
  errors?: { location: string; message: string }[];
}

export interface Page<Item = Fields> {
  data: Item[];
  next_cursor: string | null;
}

export type Query = Record<string, string | number | undefined>;

/** What makes a change safe to repeat, or to make beside someone else's. */
export interface Conditions {
  idempotencyKey?: string;
  ifMatch?: string;
}

interface Reply {
  status: number;
  text: string;
  etag?: string;
}

const MAX_PAGE = 250;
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

/** A path in which each `${value}` stays one segment. */
export function route(parts: TemplateStringsArray, ...values: string[]): string {
  const bad = values.find((value) => /^\.{0,2}$/.test(value));
  // URL parsing would drop such a segment, and a command could then act on its parent.
  if (bad !== undefined) throw new Failure(`"${bad}" is not an id`);
  return String.raw(parts, ...values.map(encodeURIComponent));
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

  get<T = Fields>(path: string, query: Query = {}): Promise<T> {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(
      given.map(([name, value]): [string, string] => [name, String(value)]),
    );
    return this.send('GET', `${path}?${search.toString()}`);
  }

  /** Up to `limit` items, over as many pages as that takes. */
  async list<Item = Fields>(
    path: string,
    query: Query = {},
    limit = Infinity,
  ): Promise<Page<Item>> {
    const data: Item[] = [];
    for (let cursor: string | undefined; ;) {
      const size = Math.min(MAX_PAGE, limit - data.length);
      const page = await this.get<Page<Item>>(path, { ...query, cursor, limit: size });
      data.push(...page.data);
      if (!page.next_cursor || data.length >= limit) return { data, next_cursor: page.next_cursor };
      cursor = page.next_cursor;
    }
  }

  /** A Buffer is sent as it is. */
  async send<T = Fields>(
    method: string,
    path: string,
    body?: object,
    conditions: Conditions = {},
  ): Promise<T> {
    return this.read<T>(await this.exchange(method, path, body, conditions));
  }

  /** A record with its `ETag`. */
  async getVersion<T = Fields>(path: string): Promise<{ record: T; etag?: string }> {
    const reply = await this.exchange('GET', path, undefined, {});
    return { record: this.read<T>(reply), etag: reply.etag };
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

  private async exchange(
    method: string,
    path: string,
    body: object | undefined,
    { idempotencyKey, ifMatch }: Conditions,
  ): Promise<Reply> {
    try {
      const response = await fetch(this.url + path, {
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
      return { status: response.status, text: await response.text(), etag };
    } catch (error) {
      const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      throw new Unanswered(
        `Hookjet cannot be reached at ${this.url}: ${code ?? message}`,
        CUT_OFF.test(code ?? ''),
      );
    }
  }
}
