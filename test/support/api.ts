import { randomBytes } from 'node:crypto';
import { Workspace } from './workspace';

/** Whatever the server answered; the test's assertions are what check it. */
export type Json = ReturnType<typeof JSON.parse>;

export interface Answer {
  status: number;
  headers: Record<string, string>;
  text: string;
  /** Undefined unless the answer is JSON. */
  body: Json;
}

export interface RequestOptions {
  headers?: Record<string, string>;
  timeout?: number;
}

/** A name that no other test on the shared stack has. */
export const uniqueName = (prefix = 'test'): string =>
  `${prefix}-${randomBytes(6).toString('hex')}`;

/** The body of a 2xx answer; anything else throws, with what the server said. */
export async function succeeded(request: Promise<Answer>): Promise<Json> {
  const { status, text, body } = await request;
  if (status >= 300) throw new Error(`The API answered ${status}: ${text}`);
  return body;
}

/** An HTTP client that answers with any status. A string or Buffer body is sent as it is. */
export class Api {
  constructor(
    readonly url: string,
    readonly key?: string,
  ) {}

  /** The same client with another key, or with none. */
  as(key: string | undefined): Api {
    return new Api(this.url, key);
  }

  get(path: string, options?: RequestOptions): Promise<Answer> {
    return this.request('GET', path, undefined, options);
  }

  post(path: string, body?: unknown, options?: RequestOptions): Promise<Answer> {
    return this.request('POST', path, body, options);
  }

  put(path: string, body?: unknown, options?: RequestOptions): Promise<Answer> {
    return this.request('PUT', path, body, options);
  }

  patch(path: string, body?: unknown, options?: RequestOptions): Promise<Answer> {
    return this.request('PATCH', path, body, options);
  }

  delete(path: string, options?: RequestOptions): Promise<Answer> {
    return this.request('DELETE', path, undefined, options);
  }

  async request(
    method: string,
    path: string,
    body?: unknown,
    options: RequestOptions = {},
  ): Promise<Answer> {
    const headers = new Headers();
    if (this.key) headers.set('authorization', `Bearer ${this.key}`);
    if (body !== undefined) headers.set('content-type', 'application/json');
    for (const [name, value] of Object.entries(options.headers ?? {})) headers.set(name, value);
    const response = await fetch(this.url + path, {
      method,
      headers,
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
      redirect: 'manual',
      signal: AbortSignal.timeout(options.timeout ?? 60_000),
    });
    const text = await response.text();
    const isJson = text !== '' && response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  }

  /** Every item of a paged list. */
  async list(path: string, filters: Record<string, string> = {}): Promise<Json[]> {
    const items: Json[] = [];
    const parameters = new URLSearchParams({ limit: '250', ...filters });
    for (;;) {
      const page = await succeeded(this.get(`${path}?${parameters}`));
      items.push(...page.data);
      if (!page.next_cursor) return items;
      parameters.set('cursor', page.next_cursor);
    }
  }

  /** Stores a profile that extends `standard`, unless it says otherwise, and returns its name. */
  async createProfile(document: object): Promise<string> {
    const name = uniqueName('profile');
    await succeeded(this.put(`/v1/profiles/${name}`, { extends: 'standard', ...document }));
    return name;
  }

  /** `profile` is a name, or a document for `createProfile`. */
  async createWorkspace(
    fields: { id?: string; profile?: string | object; [name: string]: unknown } = {},
  ): Promise<Workspace> {
    const { id = uniqueName('ws'), profile, ...rest } = fields;
    const name = typeof profile === 'object' ? await this.createProfile(profile) : profile;
    await succeeded(this.put(`/v1/workspaces/${id}`, { name: id, profile: name, ...rest }));
    return new Workspace(this, id);
  }

  /** The API, with a new key of that role. */
  async createOperator(role: string, name = uniqueName(role)) {
    const { id, token } = await succeeded(this.post('/v1/operator-keys', { name, role }));
    return { id: id as string, name, token: token as string, api: this.as(token) };
  }

  createProducerKey(fields: object = {}): Promise<{ id: string; token: string }> {
    return succeeded(this.post('/v1/producer-keys', { name: uniqueName('producer'), ...fields }));
  }
}
