import type { IdFormat, Scope, SecretFormat, SignatureRules } from './profile';
import type { JsonObject } from './json';

/** A profile as its author wrote it: `extends`, and the fields in which it differs. */
export type ProfileDocument = JsonObject;

type Duration = string;

export interface EventTypeDocument {
  readonly name: string;
  readonly description?: string | null;
  readonly group?: string | null;
  readonly deprecated?: boolean;
  readonly explicit?: boolean;
  readonly schema?: JsonObject | null;
  readonly example?: JsonObject | null;
  readonly collapse_window?: Duration | null;
  readonly collapse_by?: string | null;
  readonly additions_after?: string | null;
}

/** A profile's JSON with everything inherited filled in. docs/profiles.md explains each field. */
export type ResolvedDocument = {
  readonly extends: string | null;
  readonly description: string;
  readonly retry: {
    readonly delays: readonly Duration[];
    readonly jitter: number;
    readonly repeat_last: boolean;
    readonly give_up_after: Duration | null;
  };
  readonly retry_after: {
    readonly statuses: readonly number[];
    readonly endpoint_statuses?: readonly number[];
    readonly max: Duration;
  } | null;
  readonly manual_retry: { readonly after_success: boolean; readonly scope: string | null };
  readonly replay: { readonly operator_only: boolean };
  readonly timeout: Duration;
  readonly connect_timeout: Duration | null;
  readonly answer_timeout: Duration | null;
  readonly reply: {
    readonly wait_for_body: boolean;
    readonly max_bytes: number;
    readonly fail_when_larger: boolean;
  };
  readonly rate_limit: number | null;
  readonly rate_limit_shared_by_key: boolean;
  readonly concurrency: number;
  readonly unanswered_backoff: Duration | null;
  readonly failing_after: { readonly failures: number; readonly period: Duration } | null;
  readonly mail_on_failing: boolean;
  readonly pause_after: { readonly failures: number; readonly probe_interval: Duration } | null;
  readonly disable_after: {
    readonly failures: number;
    readonly counts: 'attempts' | 'deliveries';
    readonly period: Duration;
  } | null;
  readonly disable_on_gone: boolean;
  readonly mail_on_disable: boolean;
  readonly envelope: JsonObject;
  readonly workspace_envelope: JsonObject | null;
  readonly headers: Readonly<Record<string, string | null>>;
  readonly signature: Omit<SignatureRules, 'before' | 'after' | 'ed25519Prefix'> & {
    readonly content: string;
    readonly ed25519_prefix: string;
  };
  readonly secret: SecretFormat & { readonly reveal: boolean };
  readonly rotation_overlap: Duration;
  readonly ids: {
    readonly event: IdFormat;
    readonly endpoint: IdFormat;
    readonly integer_deliveries: boolean;
    readonly per_recipient_prefix: string | null;
    readonly key_prefix: string;
  };
  readonly https_only: boolean;
  readonly url: {
    readonly max_length: number;
    readonly allow_credentials: boolean;
    readonly require_dot: boolean;
    readonly forbidden_suffixes: readonly string[];
  };
  readonly verify_url: boolean;
  readonly verify_url_timeout: Duration;
  readonly endpoints: {
    readonly max: number | null;
    readonly unique_url: boolean;
    readonly admins_only: boolean;
    readonly scopes: readonly Scope[];
    readonly default_scope: Scope;
    readonly follow_key: boolean;
    readonly max_name_length: number;
    readonly require_name: boolean;
    readonly require_event_types: readonly Scope[];
    readonly max_event_types: number | null;
    readonly unknown_event_types: 'refuse' | 'drop';
    readonly repeated_event_types: 'refuse' | 'drop';
  };
  readonly portal: {
    readonly patterns: boolean;
    readonly ed25519: boolean;
    readonly max_rate_limit: number | null;
  };
  readonly log_retention: Duration;
  readonly test_event: { readonly type: string; readonly data: JsonObject };
  readonly definitions: JsonObject;
  readonly event_types: readonly EventTypeDocument[] | null;
};
