export type DeliveryState =
  'pending' | 'delivering' | 'succeeded' | 'failed' | 'dead' | 'cancelled';

export interface Delivery {
  readonly id: string;
  readonly endpoint_id: string;
  readonly event_id: string;
  readonly event_type: string;
  readonly state: DeliveryState;
  readonly attempt_count: number;
  readonly next_attempt_at: string | null;
  readonly waiting_for: 'rate_limit' | 'pause' | 'order' | 'retry_after' | null;
  readonly dead_reason: 'retries_exhausted' | 'expired' | 'gone' | 'backlog_full' | 'lost' | null;
  readonly response_status: number | null;
  readonly error_code: string | null;
  readonly error_detail: string | null;
  readonly redelivery: boolean;
  readonly test: boolean;
  readonly created_at: string;
}

export interface Attempt {
  readonly number: number;
  readonly started_at: string;
  /** Null while the attempt is open. */
  readonly duration_ms: number | null;
  readonly request_headers: Readonly<Record<string, string>>;
  readonly response_status: number | null;
  readonly response_excerpt: string | null;
  readonly error_code: string | null;
  readonly error_detail: string | null;
}

export interface DeliveryDetail extends Delivery {
  readonly body: string | null;
  readonly attempts: readonly Attempt[];
}

export interface Bucket {
  readonly start: string;
  readonly succeeded: number;
  readonly failed: number;
  readonly pending: number;
  readonly cancelled: number;
}
