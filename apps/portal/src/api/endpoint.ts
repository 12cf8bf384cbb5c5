import type { DeliveryState } from './delivery';

export type Scope = 'workspace' | 'user';
export type Algorithm = 'hmac' | 'ed25519';

export interface Endpoint {
  readonly id: string;
  readonly name: string | null;
  readonly description: string | null;
  readonly url: string;
  readonly scope: Scope;
  readonly user_id: string | null;
  readonly creator_left: 'deactivated' | 'deleted' | null;
  readonly event_types: readonly string[];
  readonly filter: string | null;
  readonly filter_problem: string | null;
  readonly ordered: boolean;
  readonly rate_limit: number | null;
  readonly signature: Algorithm;
  readonly public_key?: string | null;
  /** With masked values. */
  readonly headers: Readonly<Record<string, string>> | null;
  readonly oauth: {
    readonly token_url: string;
    readonly client_id: string;
    readonly client_secret: string;
    readonly scope?: string | null;
    readonly audience?: string | null;
  } | null;
  readonly tls: {
    readonly cert?: string | null;
    readonly key?: string | null;
    readonly ca?: string | null;
  } | null;
  readonly status: 'active' | 'disabled';
  readonly disabled_reason: 'manual' | 'failing' | 'gone' | null;
  readonly blocked_by: string | null;
  readonly previous_secret_expires_at: string | null;
  readonly latest_delivery: {
    readonly id: string;
    readonly event_type: string;
    readonly state: DeliveryState;
    readonly response_status: number | null;
    readonly error_code: string | null;
    readonly created_at: string;
  } | null;
  readonly created_at: string;
}

/** What creation and rotation answer with: one or the other, by the algorithm. */
export interface SigningKey {
  readonly secret?: string | null;
  readonly public_key?: string | null;
}

export interface Recovery {
  readonly id: string;
  readonly state: 'running' | 'completed' | 'cancelled';
  readonly since: string;
  readonly retention_cutoff: string | null;
  readonly total: number;
  readonly succeeded: number;
  readonly failed: number;
  readonly created_at: string;
}
