import { LRUCache } from 'lru-cache';
import type { Grant } from './credentials';
import type { TlsIdentity } from './dial';
import { type Failure, failure, type Outcome } from './outcome';
import { singleFlight } from './single-flight';
import type { Asker } from './turnstile';

export interface AskedGrant extends Grant {
  readonly asker: Asker;
}

/** Posts to a URL through the guard, and gives the whole answer as the outcome's excerpt. */
export type Ask = (question: {
  readonly asker: Asker;
  readonly url: string;
  readonly identity: TlsIdentity;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Buffer;
  readonly timeout: number;
}) => Promise<Outcome>;

/** For a token that names no lifetime, and the longest for any. A 401 renews it sooner. */
const LONGEST_LIFETIME = 86_400_000;
/** Room for 20,000 usual tokens. A token server may give ones of 64 KB. */
const MOST_TOKEN_BYTES = 32 * 1024 * 1024;
const TOKEN = /^[!-~]+$/;
/** RFC 6749's. Nothing else of a token server's answer is shown, since it may echo the secret. */
const KNOWN_ERROR =
  /^(invalid_(request|client|grant|scope)|unauthorized_client|unsupported_grant_type|access_denied)$/;

/** OAuth 2 client credentials. Requests that need the same token wait for one answer. */
export class AccessTokens {
  private readonly tokens = new LRUCache<string, string>({
    max: 20_000,
    maxSize: MOST_TOKEN_BYTES,
    sizeCalculation: (token) => token.length,
    ttlAutopurge: true,
  });
  private readonly asking = new Map<string, Promise<string | Failure>>();

  constructor(private readonly ask: Ask) {}

  async get(grant: AskedGrant, timeout: number): Promise<string | Failure> {
    // By asker, or a request could wait for a lookup at the back of another workspace's line.
    const key = `${grant.asker} ${grant.id}`;
    return (
      this.tokens.get(grant.id) ?? singleFlight(this.asking, key, () => this.fetch(grant, timeout))
    );
  }

  /** Leaves a newer token alone, so that many refusals of one token renew it once. */
  discard(grant: Grant, token: string): void {
    if (this.tokens.peek(grant.id) === token) this.tokens.delete(grant.id);
  }

  private async fetch(grant: AskedGrant, timeout: number): Promise<string | Failure> {
    const deadline = performance.now() + timeout;
    let outcome = await this.request(grant, 'header', timeout);
    // The RFC asks servers to take Basic authentication, but many read only the form.
    if (outcome.status === 400 || outcome.status === 401) {
      outcome = await this.request(grant, 'form', Math.ceil(deadline - performance.now()));
    }
    if (outcome.errorCode && outcome.status === undefined) {
      return failure(outcome.errorCode, `token request: ${outcome.errorDetail}`);
    }
    const { access_token: token, expires_in: seconds, error } = fieldsOf(outcome.excerpt);
    if (outcome.errorCode || typeof token !== 'string' || !TOKEN.test(token)) {
      const cause = typeof error === 'string' && KNOWN_ERROR.test(error) ? error : 'no token';
      // Not `http_<status>`: a token server's 410 or 429 says nothing about the endpoint.
      return failure(
        'destination_unreachable',
        `token request: answered ${outcome.status}, ${cause}`,
      );
    }
    const lifetime = Math.min(Number(seconds ?? NaN) * 1000, LONGEST_LIFETIME);
    // Renewed early, so that it does not expire on the way.
    const ttl = Math.floor((Number.isNaN(lifetime) ? LONGEST_LIFETIME : lifetime) * 0.9);
    if (ttl > 0) this.tokens.set(grant.id, token, { ttl });
    return token;
  }

  private request(
    grant: AskedGrant,
    secretIn: 'header' | 'form',
    timeout: number,
  ): Promise<Outcome> {
    const { tokenUrl: url, clientId, clientSecret, scope, audience } = grant.oauth;
    const basic = `${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`;
    const form = new URLSearchParams({
      grant_type: 'client_credentials',
      ...(scope && { scope }),
      ...(audience && { audience }),
      ...(secretIn === 'form' && { client_id: clientId, client_secret: clientSecret }),
    });
    const headers = {
      accept: 'application/json',
      'content-type': 'application/x-www-form-urlencoded',
      ...(secretIn === 'header' && { authorization: `Basic ${btoa(basic)}` }),
    };
    const body = Buffer.from(form.toString());
    return this.ask({ asker: grant.asker, url, identity: grant.identity, headers, body, timeout });
  }
}

function fieldsOf(text = ''): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    return {};
  }
}
