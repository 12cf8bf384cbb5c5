import type { Catalog } from '../event';
import { milliseconds, refuseUnknown } from '../options';
import { type Need, needsOf, PLACEHOLDER, type ReceivedHeaders, valuesIn } from './headers';
import { checksFor, type KeyCheck } from './keys';
import { type BuiltInProfile, type Scheme, schemeOf, type SigningProfile } from './scheme';

export interface VerifierOptions {
  /** The endpoint's secret or its `whpk_` public key. With several, any one will do. */
  readonly secret: string | readonly string[];
  /** A built-in profile's name, or a custom profile's JSON; `standard` by default. */
  readonly profile?: BuiltInProfile | SigningProfile;
  /** How many milliseconds a request's timestamp may be from now; five minutes by default. */
  readonly tolerance?: number;
  /** The time, for tests; `Date.now` by default. */
  readonly now?: () => number;
}

/** The body as it arrived, before any JSON parser. */
export type RawBody = string | Uint8Array | ArrayBuffer;

/** A body in the `standard` profile's envelope. */
export interface StandardWebhook<Type extends string = string, Data = Record<string, unknown>> {
  readonly id: string;
  readonly type: Type;
  readonly timestamp: string;
  readonly data: Data;
}

/** Any one event of a catalog, or the test event, in the `standard` profile's envelope. */
export type WebhookOf<Events extends Catalog<Events>> =
  | { [Type in keyof Events & string]: StandardWebhook<Type, Events[Type]> }[keyof Events & string]
  | StandardWebhook<'webhook.test'>;

export type VerificationCode = 'MISSING_HEADER' | 'BAD_SIGNATURE' | 'STALE_TIMESTAMP';

/** The request is not to be trusted. */
export class VerificationError extends Error {
  override readonly name = 'VerificationError';

  constructor(
    readonly code: VerificationCode,
    message: string,
  ) {
    super(message);
  }
}

const TIMESTAMP_UNITS_MS = { timestamp: 1000, timestamp_ms: 1 };

function bytesOf(body: RawBody): Uint8Array {
  if (typeof body === 'string') return Buffer.from(body);
  if (ArrayBuffer.isView(body)) return body;
  if (Object.prototype.toString.call(body) === '[object ArrayBuffer]') return new Uint8Array(body);
  throw new TypeError('body: must be the bytes or text that arrived, before any JSON parser');
}

/** Checks that requests come from Hookjet. `Body` is the type of what they hold. */
export class WebhookVerifier<Body = StandardWebhook> {
  readonly #scheme: Scheme;
  readonly #needs: readonly Need[];
  readonly #keys: readonly KeyCheck[];
  readonly #tolerance: number;
  readonly #now: () => number;

  constructor(options: VerifierOptions) {
    const { secret, profile = 'standard', tolerance = 5 * 60_000, now, ...others } = options;
    refuseUnknown(others);
    this.#scheme = schemeOf(profile);
    this.#needs = needsOf(this.#scheme);
    this.#keys = [secret].flat().flatMap((each) => checksFor(this.#scheme, each));
    if (this.#keys.length === 0) throw new TypeError('secret: is required');
    // Less than a second would refuse honest requests, and was probably meant as seconds.
    this.#tolerance = milliseconds('tolerance', tolerance, 1000);
    this.#now = now ?? (() => Date.now());
  }

  /** The parsed body of an authentic request. For any other it throws a VerificationError. */
  verify(body: RawBody, headers: ReceivedHeaders): Body {
    const bytes = bytesOf(body);
    const fault = this.#faultOf(bytes, headers);
    if (fault) throw fault;
    return JSON.parse(new TextDecoder().decode(bytes)) as Body;
  }

  /** The same check, for a receiver that reads the body in its own way. */
  isAuthentic(body: RawBody, headers: ReceivedHeaders): boolean {
    return this.#faultOf(bytesOf(body), headers) === undefined;
  }

  #faultOf(body: Uint8Array, headers: ReceivedHeaders): VerificationError | undefined {
    const values = valuesIn(headers, this.#scheme);
    const lacking = this.#needs.find((need) => !need.placeholders.some((name) => values.has(name)));
    if (lacking) {
      return new VerificationError('MISSING_HEADER', `The header ${lacking.header} is missing`);
    }

    const fill = (template: string): Buffer =>
      Buffer.from(template.replace(PLACEHOLDER, (_, name: string) => values.get(name) ?? ''));
    const [before = '', after = ''] = this.#scheme.signature.content.split('{body}');
    const content = Buffer.concat([fill(before), body, fill(after)]);
    const signatures = values.get('signatures') ?? values.get('signature') ?? '';
    if (!this.#keys.some((signs) => signs(content, signatures))) {
      return new VerificationError('BAD_SIGNATURE', 'No signature fits this body and secret');
    }

    const isFresh = Object.entries(TIMESTAMP_UNITS_MS).every(
      ([name, unit]) =>
        !values.has(name) ||
        Math.abs(this.#now() - Number(values.get(name)) * unit) <= this.#tolerance,
    );
    if (isFresh) return undefined;
    const message = `The timestamp is over ${this.#tolerance / 1000} s from this machine's clock`;
    return new VerificationError('STALE_TIMESTAMP', message);
  }
}
