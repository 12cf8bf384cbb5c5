export interface RetryRules {
  readonly delays: readonly number[];
  readonly jitter: number;
  readonly repeatLast: boolean;
  readonly giveUpAfter: number | null;
  /** The statuses whose `Retry-After` is obeyed, and the longest wait that it can ask for. */
  readonly retryAfter: { readonly statuses: readonly number[]; readonly max: number } | null;
}

export interface DisableRule {
  readonly failures: number;
  readonly counts: 'attempts' | 'deliveries';
  readonly period: number;
}

export interface UrlRules {
  readonly httpsOnly: boolean;
  readonly maxLength: number;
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
  readonly schema: object | null;
  readonly example: object | null;
  readonly collapseWindow: number | null;
}

/** A profile with everything inherited filled in, and durations in milliseconds. */
export interface Profile extends ExchangeRules {
  readonly name: string;
  /** Its own name, then each one that it extends. */
  readonly lineage: readonly string[];
  readonly retry: RetryRules;
  /** Requests a second, for an endpoint that sets no limit of its own. */
  readonly rateLimit: number | null;
  /** Whether workspace endpoints that one key created share `rateLimit`. */
  readonly rateLimitSharedByKey: boolean;
  readonly concurrency: number;
  /** After an attempt that got no answer, the endpoint's other deliveries wait this long. */
  readonly unansweredBackoff: number | null;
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
  readonly testEvent: { readonly type: string };
  readonly integerDeliveryIds: boolean;
  readonly revealSecret: boolean;
  readonly retrySucceeded: boolean;
  /** The key scope that a manual retry needs. */
  readonly retryScope: string | null;
  readonly endpoints: {
    readonly max: number | null;
    readonly uniqueUrl: boolean;
    readonly adminsOnly: boolean;
    readonly defaultScope: 'workspace' | 'user';
    /** A workspace endpoint delivers only while the key that created it is an admin's. */
    readonly followKey: boolean;
    readonly maxNameLength: number;
    readonly requireName: boolean;
    /** The scopes in which an endpoint must name at least one event type. */
    readonly requireEventTypes: readonly ('workspace' | 'user')[];
    readonly maxEventTypes: number | null;
    readonly unknownEventTypes: 'refuse' | 'drop';
    readonly repeatedEventTypes: 'refuse' | 'drop';
  };
}
