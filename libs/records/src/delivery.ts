import type { DeliveryKey, Stamp, WorkspaceUid } from './ids';

/** What never changes about a delivery. It was created at `timeOf(stamp)`. */
export interface Delivery extends DeliveryKey {
  readonly workspace: WorkspaceUid;
  readonly acceptance: Stamp;
  readonly eventId: string;
  readonly eventType: string;
  /** The event's id on the wire, where the profile derives one. */
  readonly messageId?: string;
  /** Which of the event's distinct bodies it sends; `acceptance` and this name the bytes. */
  readonly bodyKey: string;
}

/** Begins the body keys of an event whose audience is `recipients`, so that each delivery tells of it. */
export const RECIPIENTS_ONLY = 'r';

export const isForRecipientsOnly = ({ bodyKey }: Delivery): boolean =>
  bodyKey.startsWith(RECIPIENTS_ONLY);

export type DeliveryState =
  'pending' | 'delivering' | 'succeeded' | 'failed' | 'dead' | 'cancelled';

/** How far a delivery has come. It travels with the message: consumers remember nothing. */
export interface Progress {
  /** The number of the next attempt, from 1. */
  readonly attempt: number;
  /** When this run of retries began: at acceptance, or at a manual retry. */
  readonly runStartedAt: number;
  /** Failures so far in this run, which is the place in the profile's schedule. */
  readonly step: number;
  readonly dueAt?: number;
  readonly lastFailedAt?: number;
}

/** What a body adds around its event's data, which is all that history keeps of it. */
export type Wrapping = string;

/** A delivery that is still to be sent, with all that its next attempt takes. */
export interface PendingDelivery<Body = Buffer> {
  readonly delivery: Delivery;
  readonly progress: Progress;
  /** The revision of the workspace that it was made under. */
  readonly revision: number;
  readonly body: Body;
  /** Its endpoint was off or blocked: it is logged and not sent. */
  readonly cancelled?: boolean;
  /** A person asked for this attempt: it goes now, and replaces any retry that is waiting. */
  readonly manual?: boolean;
  /** Of a manual retry: it waits for an open attempt, and is dropped if the delivery has succeeded. */
  readonly once?: boolean;
  readonly traceparent?: string;
}

export type ErrorCode =
  | `http_${number}`
  | 'private_uri'
  | 'dns_lookup_failed'
  | 'connection_timeout'
  | 'destination_unreachable'
  | 'failed_tls'
  | 'response_too_large'
  | 'interrupted';

export interface Attempt {
  readonly number: number;
  readonly startedAt: number;
  /** Absent while the attempt is open. A later record with the same start completes it. */
  readonly durationMs?: number;
  /** With the endpoint's own headers and credentials masked. */
  readonly requestHeaders: Readonly<Record<string, string>>;
  readonly responseStatus?: number;
  readonly responseExcerpt?: string;
  readonly errorCode?: ErrorCode;
  /** What went wrong, in a few words, where the code alone does not say. */
  readonly errorDetail?: string;
}
