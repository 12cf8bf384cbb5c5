import { isFromBroker, whyFull } from '@hookjet/broker';
import { DirectoryUnavailable } from '@hookjet/directory';
import { kindOf } from '@hookjet/errors';
import { Refusal, type RefusalCode } from '@hookjet/payload';
import { TOO_MANY_UPLOADS } from '../http';

export const TRANSPORTS = ['rest', 'grpc', 'nats', 'source', 'outbox'] as const;
export type Transport = (typeof TRANSPORTS)[number];

export type IngestCode =
  | RefusalCode
  | 'UNAUTHORIZED'
  | 'ROLE_REQUIRED'
  | 'WORKSPACE_NOT_FOUND'
  | 'EVENT_ID_CONFLICT'
  | 'IDEMPOTENCY_KEY_REUSED'
  | 'RATE_LIMITED'
  | 'TOO_MANY_UPLOADS'
  | 'BROKER_FULL'
  | 'BROKER_UNAVAILABLE'
  | 'DATABASE_UNAVAILABLE'
  | 'INTERNAL_ERROR';

export type Refused = Refusal<IngestCode>;

export class RateLimited extends Refusal<'RATE_LIMITED'> {
  constructor(
    detail: string,
    /** In seconds. */
    readonly retryAfter: number,
  ) {
    super('RATE_LIMITED', detail);
  }
}

export interface Receipt {
  readonly id: string;
  readonly duplicate: boolean;
}

export type Result = Receipt | Refused;

export const HTTP_STATUS: Readonly<Record<IngestCode, number>> = {
  MALFORMED_JSON: 400,
  UNAUTHORIZED: 401,
  ROLE_REQUIRED: 403,
  WORKSPACE_NOT_FOUND: 404,
  EVENT_ID_CONFLICT: 409,
  IDEMPOTENCY_KEY_REUSED: 409,
  PAYLOAD_TOO_LARGE: 413,
  VALIDATION_ERROR: 422,
  RATE_LIMITED: 429,
  INTERNAL_ERROR: 500,
  BROKER_FULL: 503,
  BROKER_UNAVAILABLE: 503,
  DATABASE_UNAVAILABLE: 503,
  TOO_MANY_UPLOADS: 503,
};

export const NO_ROOM = new Refusal('TOO_MANY_UPLOADS', TOO_MANY_UPLOADS);

/** About as long as a reconnect or a leader election takes. */
const RETRY_AFTER_SECONDS = 2;

export function isRefused(value: unknown): value is Refused {
  return value instanceof Refusal;
}

export function isTransient(result: Result): result is Refused {
  return isRefused(result) && HTTP_STATUS[result.code] === 503;
}

/** An outage that let none of a batch through, some of whose events had another cause. */
export class MixedRefusal extends Refusal<IngestCode> {
  constructor(
    { code, detail }: Refused,
    readonly results: readonly Result[],
  ) {
    super(code, detail);
  }
}

/** The refusal of a batch as a whole, if an outage let none of it through. */
export function outageIn(results: readonly Result[]): Refused | undefined {
  if (!results.every(isRefused)) return undefined;
  const outage = results.find(isTransient);
  const isAlike = results.every(
    ({ code, detail }) => code === outage?.code && detail === outage.detail,
  );
  return outage && (isAlike ? outage : new MixedRefusal(outage, results));
}

/** The seconds to wait before sending it again, or 0 if that is not called for. */
export function retryAfterOf(result: Result): number {
  if (result instanceof RateLimited) return result.retryAfter;
  return isTransient(result) ? RETRY_AFTER_SECONDS : 0;
}

/** The refusal for an outage, or undefined if the error is a fault of ours. */
export function outageOf(error: unknown): Refused | undefined {
  if (isFromBroker(error) && kindOf(error) === 'outage') {
    const full = whyFull(error);
    return full
      ? new Refusal('BROKER_FULL', full)
      : new Refusal('BROKER_UNAVAILABLE', 'The broker cannot be reached');
  }
  if (error instanceof DirectoryUnavailable) {
    const detail = 'The database cannot be reached, and the key or workspace is not loaded yet';
    return new Refusal('DATABASE_UNAVAILABLE', detail);
  }
  return undefined;
}

export type WireResult =
  | Receipt
  | { readonly error: Pick<Refused, 'code' | 'detail'> & { readonly retry_after?: number } };

/** The shape that all transports share. */
export function onTheWire(result: Result): WireResult {
  if (!isRefused(result)) return result;
  const wait = result instanceof RateLimited && { retry_after: result.retryAfter };
  return { error: { code: result.code, detail: result.detail, ...wait } };
}
