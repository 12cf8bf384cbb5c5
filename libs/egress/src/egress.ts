import { randomBytes } from 'node:crypto';
import type { ExchangeRules } from '@hookjet/profiles';
import { Settings } from '@hookjet/settings';
import { explainFailure } from '@hookjet/text';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { AccessTokens } from './access-tokens';
import { AddressRules } from './address-rules';
import { BearerExchange } from './bearer-exchange';
import { ConnectionPool } from './connection-pool';
import { checkCredentials, type CredentialFault } from './credential-check';
import { ANONYMOUS, type EndpointCredentials, prepare, withCustomHeaders } from './credentials';
import type { Network, TlsIdentity } from './dial';
import { type BodyReader, MASK, maskedExcerpt, PLAIN_EXCERPT, wholeText } from './excerpt';
import { Guard, type UrlCheck, type UrlDemands } from './guard';
import { HandshakeLines } from './handshake-lines';
import { HostResolver } from './host-resolver';
import { openFileLimit } from './open-file-limit';
import { type Exchange, failure } from './outcome';
import { HttpProxy } from './proxy';
import { requestHead } from './request-head';
import { parseTarget, type Target } from './target';
import { Transfer } from './transfer';
import type { Asker } from './turnstile';

type HeaderFields = Readonly<Record<string, string>>;

export interface OutgoingRequest {
  readonly asker: Asker;
  readonly url: string;
  readonly headers: HeaderFields;
  readonly body: Buffer;
  readonly rules: ExchangeRules;
  /** Pass the same object each time: what is derived from it is cached on it. */
  readonly credentials?: EndpointCredentials;
  /** Called each time that it goes on the wire. */
  readonly onSent?: () => void;
}

export interface Challenge {
  readonly timeout: number;
  readonly userAgent?: string;
  readonly credentials?: EndpointCredentials;
}

/** About 20 MB of parsed URLs at most. They are also dropped when the last connection closes. */
const MAX_TARGETS = 50_000;
/** Resuming one spares both sides the certificates. Few servers honour one for longer than this. */
const TLS_SESSIONS = {
  maxSize: 32 * 1024 * 1024,
  sizeCalculation: ({ length }: Buffer): number => length,
  ttl: 10 * 60_000,
};
/** For the requests that are not deliveries, whose answers are read whole. */
const WHOLE_ANSWER = wholeText(64 * 1024);
/** HTTP gives these no body, so one that comes with them is no echo. */
const BODILESS_STATUSES: unknown[] = [204, 205];

const questionRules = (timeout: number): ExchangeRules => ({
  timeout,
  connectTimeout: null,
  answerTimeout: null,
  reply: { waitForBody: true, maxBytes: WHOLE_ANSWER.bytes, failWhenLarger: true },
});

const unsendable = (why: string): Exchange => ({
  outcome: Promise.resolve(failure('destination_unreachable', why)),
  interrupt: () => undefined,
});

/** The one way out to a customer's URL, for deliveries, tests, challenges and tokens. */
@Injectable()
export class Egress implements OnApplicationShutdown {
  private readonly resolver: HostResolver;
  private readonly network: Network;
  private readonly targets = new Map<string, Target>();
  private readonly pool = new ConnectionPool(openFileLimit(), () => this.targets.clear());
  private readonly lines = new HandshakeLines(this.pool);
  private readonly tokens = new AccessTokens(({ asker, url, identity, headers, body, timeout }) => {
    const request = {
      asker,
      url,
      headers: { 'user-agent': 'Hookjet', ...headers },
      body,
      rules: questionRules(timeout),
      confidential: true,
    };
    return this.post(request, identity, WHOLE_ANSWER).outcome;
  });

  constructor(settings: Settings) {
    this.resolver = new HostResolver(settings.dnsServers);
    this.network = {
      guard: new Guard(new AddressRules(settings.allowNetworks), this.resolver),
      proxy: settings.proxyUrl ? new HttpProxy(settings.proxyUrl) : undefined,
      tlsSessions: new LRUCache(TLS_SESSIONS),
    };
  }

  send(request: OutgoingRequest): Exchange {
    return request.credentials
      ? this.postWith(request.credentials, request)
      : this.post(request, ANONYMOUS, PLAIN_EXCERPT);
  }

  /** What `send` puts on the wire for these, as the log may show it. */
  loggedHeaders(headers: HeaderFields, credentials?: EndpointCredentials): HeaderFields {
    const ours = credentials?.oauth ? { ...headers, authorization: MASK } : headers;
    return withCustomHeaders(ours, credentials && prepare(credentials).headers, MASK);
  }

  /** Gives the URL as it should be stored. A name that does not resolve yet is accepted. */
  checkUrl(text: string, rules: UrlDemands): Promise<UrlCheck> {
    return this.network.guard.checkUrl(text, rules);
  }

  /** Checks form only: the token URL also has to pass `checkUrl`. */
  checkCredentials(
    credentials: EndpointCredentials,
    reservedHeaderNames: Iterable<string>,
  ): CredentialFault[] {
    return checkCredentials(credentials, reservedHeaderNames);
  }

  /** Asks the URL to echo a random text, and says why it failed if it did. */
  async challenge(
    url: string,
    { timeout, userAgent, credentials }: Challenge,
  ): Promise<string | undefined> {
    const challenge = randomBytes(24).toString('hex');
    const request: OutgoingRequest = {
      asker: 'checks',
      url,
      headers: {
        ...(userAgent && { 'user-agent': userAgent }),
        'content-type': 'application/json',
      },
      body: Buffer.from(JSON.stringify({ type: 'url_verification', challenge })),
      rules: questionRules(timeout),
    };
    const exchange = this.postWith(credentials ?? {}, request, WHOLE_ANSWER);
    const { errorCode, errorDetail, status, excerpt } = await exchange.outcome;
    // The advice for a status is about deliveries, which are signed.
    if (errorCode && !errorDetail) return `URL failed verification: it answered ${status}`;
    if (errorCode) {
      const { title, text } = explainFailure(errorCode, errorDetail);
      return `URL failed verification: ${title}. ${text}`;
    }
    if (excerpt?.trim() === challenge && !BODILESS_STATUSES.includes(status)) return undefined;
    return `URL failed verification: it answered ${status} without the challenge as its body`;
  }

  onApplicationShutdown(): void {
    this.resolver.close();
    this.pool.close();
  }

  private postWith(
    credentials: EndpointCredentials,
    request: OutgoingRequest,
    unmasked?: BodyReader,
  ): Exchange {
    const { headers: custom, identity, secrets, reader, grant } = prepare(credentials);
    const headers = withCustomHeaders(request.headers, custom);
    if (!grant) return this.post({ ...request, headers }, identity, unmasked ?? reader);

    const tokens: string[] = [];
    return new BearerExchange(
      this.tokens,
      { ...grant, asker: request.asker },
      request.rules.timeout,
      (token, timeout) => {
        tokens.push(token);
        const authorized = {
          ...request,
          headers: { ...headers, authorization: `Bearer ${token}` },
          rules: { ...request.rules, timeout },
        };
        return this.post(authorized, identity, unmasked ?? maskedExcerpt([...secrets, ...tokens]));
      },
    );
  }

  private post(
    request: OutgoingRequest & Pick<UrlDemands, 'confidential'>,
    identity: TlsIdentity,
    reader: BodyReader,
  ): Exchange {
    const { asker, url, headers, body, rules, onSent } = request;
    let target = this.targets.get(url);
    if (!target) {
      const parsed = parseTarget(url);
      if ('code' in parsed) return unsendable(parsed.message);
      if (this.targets.size >= MAX_TARGETS) this.targets.clear();
      this.targets.set(url, (target = parsed));
    }
    const head = requestHead(target, headers, body.length);
    if (head === undefined) return unsendable('a header holds a character that HTTP cannot carry');
    const confined = request.confidential === true && !target.secure;
    const peer = identity === ANONYMOUS ? target.origin : `${target.origin} ${identity.id}`;
    const destination = {
      asker,
      target,
      identity,
      confined,
      key: confined ? `${peer} confined` : peer,
    };
    const post = { destination, head, body, rules, reader, onSent };
    return new Transfer(this.pool, this.lines, this.network, post);
  }
}
