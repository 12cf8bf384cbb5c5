import type { Stamp } from '@hookjet/records';
import type { Schema } from './schema/schema';

export interface RetryRules {
  readonly delays: readonly number[];
  readonly jitter: number;
  readonly repeatLast: boolean;
  readonly giveUpAfter: number | null;
  /** The statuses whose `Retry-After` is obeyed, and the longest wait that it can ask for. */
  readonly retryAfter: {
    readonly statuses: readonly number[];
    /** Those of `statuses` with which the endpoint's other deliveries wait too. */
    readonly endpointStatuses: readonly number[];
    readonly max: number;
  } | null;
}

export interface DisableRule {
  readonly failures: number;
  readonly counts: 'attempts' | 'deliveries';
  readonly period: number;
}

export interface UrlRules {
  readonly httpsOnly: boolean;
  readonly maxLength: number;
  /** Take a user name and password in the URL, to send as Basic authentication. */
  readonly allowCredentials: boolean;
  /** Refuse host names that have no dot. */
  readonly requireDot: boolean;
  /** Refuse host names under these, such as `internal`. */
  readonly forbiddenSuffixes: readonly string[];
}

export interface ExchangeRules {
  /** One deadline over DNS, connect, TLS and reply. */
  readonly timeout: number;
  readonly connectTimeout: number | null;
  readonly answerTimeout: number | null;
  readonly reply: {
    readonly waitForBody: boolean;
    /** No more than this is read. */
    readonly maxBytes: number;
    readonly failWhenLarger: boolean;
  };
}

export interface EventType {
  readonly name: string;
  readonly description: string;
  /** The heading that it is listed under. */
  readonly group: string | null;
  /** It is still accepted and delivered, but customers are told to move off it. */
  readonly deprecated: boolean;
  /** Only an endpoint that names it gets it: never a pattern, nor an empty list. */
  readonly explicit: boolean;
  readonly schema: Schema | null;
  /** For showing, by `jsonAsWritten`. */
  readonly written: { readonly schema: Schema | null; readonly example: object | null };
  readonly collapseWindow: number | null;
  /** The member of the data that stands in for a missing collapse key. */
  readonly collapseBy: string | null;
  /** The member of the data that additions follow. They come last if the data lacks it. */
  readonly additionsAfter: string | null;
}

/** What an envelope can say about an event. */
export interface EnvelopeValues {
  readonly event: {
    readonly id: string;
    readonly type: string;
    readonly occurredAt: number;
    readonly acceptance: Stamp;
    readonly reference?: string;
  };
  readonly workspace: {
    readonly id: string;
    readonly name: string;
    readonly externalId: string | number | null;
  };
  readonly messageId?: string;
}

/**
 * A body is `before`, then the members of the data (the bytes between its outer braces), then
 * `after`. That holds for nested and flat envelopes alike: the braces, and the comma that a flat
 * one needs if the data has members, are part of the two texts.
 */
export interface Envelope {
  /** As the profile wrote it, for describing a body. */
  readonly layout: object;
  before(values: EnvelopeValues, hasMembers: boolean): string;
  after(values: EnvelopeValues): string;
}

export type Scope = 'workspace' | 'user';

/** Text with holes: `texts` has one item more than `names`, and they alternate. */
export interface Template<Name extends string> {
  readonly texts: readonly string[];
  readonly names: readonly Name[];
}

export const REQUEST_VALUES = [
  'id',
  'event_id',
  'type',
  'delivery_id',
  'attempt',
  'timestamp',
  'timestamp_ms',
] as const;
export type RequestValue = (typeof REQUEST_VALUES)[number];

/** `signature` is the current secret's alone; `signatures` adds the previous ones' in a rotation. */
export type HeaderValue = RequestValue | 'signature' | 'signatures';

export interface SignatureRules {
  /** What is signed: `before`, the body, `after`. */
  readonly before: Template<RequestValue>;
  readonly after: Template<RequestValue>;
  readonly hash: 'sha1' | 'sha256' | 'sha512';
  /** The HMAC key: the base64 after the secret's prefix, decoded, or the whole secret as text. */
  readonly key: 'base64' | 'text';
  readonly encoding: 'base64' | 'hex';
  readonly prefix: string;
  readonly ed25519Prefix: string;
  readonly separator: string;
}

export interface SecretFormat {
  readonly prefix: string;
  readonly alphabet: 'base64' | 'alphanumeric' | 'hex';
  /** In characters, after the prefix. */
  readonly length: number;
}

export interface IdFormat {
  readonly prefix: string;
  readonly format: 'ulid' | 'uuid' | 'alphanumeric' | 'integer';
}

/** One thing wrong with some input. `location` is a dotted path, such as `retry.delays.2`. */
export interface Fault {
  readonly location: string;
  readonly message: string;
}

/** A profile with everything inherited filled in, and durations in milliseconds. */
export interface Profile extends ExchangeRules {
  readonly name: string;
  /** Its own name, then each one that it extends. */
  readonly lineage: readonly string[];
  readonly description: string;
  readonly retry: RetryRules;
  /** Requests a second, for an endpoint that sets no limit of its own. */
  readonly rateLimit: number | null;
  /** Whether workspace endpoints that one key created share `rateLimit`. */
  readonly rateLimitSharedByKey: boolean;
  readonly concurrency: number;
  /** After an attempt that got no answer, the endpoint's other deliveries wait this long. */
  readonly unansweredBackoff: number | null;
  /** People are warned of a run of failures once it is this long, in attempts and in time. */
  readonly failingAfter: { readonly failures: number; readonly period: number } | null;
  readonly mailOnFailing: boolean;
  readonly pauseAfter: { readonly failures: number; readonly probeInterval: number } | null;
  readonly disableAfter: DisableRule | null;
  readonly disableOnGone: boolean;
  readonly mailOnDisable: boolean;
  readonly rotationOverlap: number;
  readonly url: UrlRules;
  /** The time that a URL has to echo a challenge; null if it need not. */
  readonly verifyUrlTimeout: number | null;
  readonly logRetention: number;
  /** Null accepts any type. */
  readonly eventTypes: ReadonlyMap<string, EventType> | null;
  /** `testEventData` fills in the data's placeholders. */
  readonly testEvent: { readonly type: string; readonly data: object };
  /** By the scope of the endpoint. */
  readonly envelope: Readonly<Record<Scope, Envelope>>;
  /** Names that a flat envelope takes, in either scope, and so data may not. Empty if it nests. */
  readonly reservedNames: ReadonlySet<string>;
  /** Names are spelt as they go on the wire. */
  readonly headers: readonly (readonly [name: string, value: Template<HeaderValue>])[];
  readonly signature: SignatureRules;
  readonly secret: SecretFormat;
  readonly eventIds: IdFormat;
  readonly endpointIds: IdFormat;
  /** If set, each recipient gets the event under an id of its own, with this prefix. */
  readonly messageIdPrefix: string | null;
  /** Of the tokens of a workspace's new keys. */
  readonly keyPrefix: string;
  readonly integerEndpointIds: boolean;
  readonly integerDeliveryIds: boolean;
  readonly revealSecret: boolean;
  readonly retrySucceeded: boolean;
  /** The key scope that retrying, redelivering, recovering and replaying need. */
  readonly retryScope: string | null;
  readonly replayIsOperatorOnly: boolean;
  readonly endpoints: {
    readonly max: number | null;
    readonly uniqueUrl: boolean;
    readonly adminsOnly: boolean;
    /** Those that a new endpoint can have. `defaultScope` is always among them. */
    readonly scopes: readonly Scope[];
    readonly defaultScope: Scope;
    /** A workspace endpoint delivers only while the key that created it is an admin's. */
    readonly followKey: boolean;
    readonly maxNameLength: number;
    readonly requireName: boolean;
    /** The scopes in which an endpoint must name at least one event type. */
    readonly requireEventTypes: readonly Scope[];
    readonly maxEventTypes: number | null;
    readonly unknownEventTypes: 'refuse' | 'drop';
    readonly repeatedEventTypes: 'refuse' | 'drop';
  };
  /** What the portal offers. The API takes these under any profile. */
  readonly portal: {
    readonly patterns: boolean;
    readonly ed25519: boolean;
    readonly maxRateLimit: number | null;
  };
}
