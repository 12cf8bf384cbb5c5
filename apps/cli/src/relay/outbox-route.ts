import { Outage } from '@hookjet/errors';
import { Failure } from '../failure';
import type { Row } from './outbox';

/** Well above the time that the API takes to give up on its broker. */
const TIMEOUT_MS = 30_000;

export interface Refusal {
  readonly error: { readonly code: string; readonly detail: string; readonly retry_after?: number };
  /** Hookjet has stored the event whole, so the row may go. */
  readonly kept: boolean;
  /** Present if this workspace's later rows must wait behind this one. */
  readonly workspace?: string;
}

export type Result = { readonly id: string } | Refusal;

/** A result for each row, or the limit that the request as a whole was over. */
export type Answer = Result[] | 'bytes' | 'rows';

interface Body {
  readonly results?: unknown;
  readonly code?: unknown;
  readonly detail?: unknown;
}

/** Rows are deleted on the strength of these, so nothing that only resembles one will do. */
function isResult(value: unknown): value is Result {
  const { id, error, kept } = Object(value) as Record<string, unknown>;
  if (error === undefined) return typeof id === 'string';
  return typeof kept === 'boolean' && typeof (Object(error) as Body).code === 'string';
}

function parse(text: string): Body {
  try {
    return Object(JSON.parse(text)) as Body;
  } catch {
    return {};
  }
}

/** `POST /v1/events/outbox`. */
export class OutboxRoute {
  constructor(
    private readonly url: string,
    private readonly key: string,
  ) {
    // `fetch` refuses such a URL, in words that quote it.
    const { username, password } = new URL(url);
    if (username || password) throw new Failure('HOOKJET_URL cannot have a user or a password');
  }

  /** Rejects with a `Failure` where a person must mend something, and an `Outage` where time may. */
  async send(rows: readonly Row[]): Promise<Answer> {
    const { status, text } = await this.post({
      rows: rows.map(({ key, insertedAt, event }) => ({ key, inserted_at: insertedAt, event })),
    });
    const { results, code, detail } = parse(text);
    const isWhole = Array.isArray(results) && results.length === rows.length;
    if (status === 202 && isWhole && results.every(isResult)) return results;
    if (status === 413 && rows.length > 0) return 'bytes';
    if (status === 422 && rows.length > 1) return 'rows';

    const isOurs = typeof code === 'string' && typeof detail === 'string';
    const answered = `${this.url} answered ${status}${isOurs ? ` (${code}: ${detail})` : ''}`;
    if (status >= 500 || status === 408 || status === 429) throw new Outage(answered);
    if (status === 401 || status === 403) {
      throw new Failure(`${answered}: HOOKJET_KEY must be a producer's key or the operator's`);
    }
    throw new Failure(`${answered}, and took no rows: check HOOKJET_URL`);
  }

  private async post(body: object): Promise<{ status: number; text: string }> {
    try {
      const response = await fetch(`${this.url}/v1/events/outbox`, {
        method: 'POST',
        headers: { authorization: `Bearer ${this.key}`, 'content-type': 'application/json' },
        body: JSON.stringify(body),
        redirect: 'manual',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      return { status: response.status, text: await response.text() };
    } catch (error) {
      const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      const cause = typeof code === 'string' ? code : message;
      throw new Outage(`Hookjet cannot be reached at HOOKJET_URL, ${this.url}: ${cause}`);
    }
  }
}
