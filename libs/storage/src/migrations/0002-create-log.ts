import { Migration } from '@mikro-orm/migrations';

/**
 * The delivery log is written in bulk and read with plain SQL, so it has no entities and no foreign
 * keys. Times are epoch milliseconds; a stamp is a uuid that sorts by time.
 */
const STATEMENTS = [
  `create table log_cursor (
    only_row boolean primary key default true check (only_row),
    version uuid not null default gen_random_uuid(),
    sequence bigint not null default 0,
    time text,
    seen bigint not null default 0,
    behind_since bigint,
    quiet_through bigint not null default 0,
    lost_before bigint not null default 0
  )`,
  `insert into log_cursor default values`,

  `create table log_events (
    workspace_uid bigint not null,
    acceptance uuid not null,
    occurred_at bigint not null,
    id text collate "C" not null,
    type text collate "C" not null,
    outcome text not null,
    reference text collate "C",
    detail text,
    primary key (workspace_uid, acceptance)
  )`,
  `create index log_events_by_id on log_events (workspace_uid, id)`,
  `create index log_events_by_type on log_events (workspace_uid, type, acceptance)`,
  `create index log_events_by_reference on log_events (workspace_uid, reference, acceptance)
    where reference is not null`,

  `create table log_recipients (
    workspace_uid bigint not null,
    acceptance uuid not null,
    user_id text collate "C" not null,
    primary key (workspace_uid, acceptance, user_id)
  )`,
  `create index log_recipients_by_user on log_recipients (workspace_uid, user_id, acceptance)`,

  `create table log_bodies (
    workspace_uid bigint not null,
    stamp uuid not null,
    body_key text collate "C" not null,
    body bytea not null,
    primary key (workspace_uid, stamp, body_key)
  )`,
  // Compressing a large body would cost more than all the rest of its delivery.
  `alter table log_bodies alter column body set storage external`,

  `create table log_deliveries (
    workspace_uid bigint not null,
    endpoint_uid bigint not null,
    stamp uuid not null,
    rank integer not null,
    attempt_count integer not null,
    alias bigint,
    next_attempt_at bigint,
    attempts_asked integer,
    redelivery_of uuid,
    state text collate "C" not null,
    event_id text collate "C" not null,
    event_type text collate "C" not null,
    body_key text collate "C" not null,
    message_id text,
    dead_reason text,
    attempts text not null,
    primary key (endpoint_uid, stamp)
  )`,
  // It also serves the unfiltered list, as a merge of one range for each state.
  `create index log_deliveries_by_state on log_deliveries (workspace_uid, state, stamp)`,
  `create index log_deliveries_by_type on log_deliveries (workspace_uid, event_type, stamp)`,
  `create index log_deliveries_unsuccessful on log_deliveries (endpoint_uid, state, stamp)
    where state <> 'succeeded'`,
  `create index log_deliveries_by_alias on log_deliveries (alias) where alias is not null`,
  `create index log_deliveries_redelivered on log_deliveries (workspace_uid, event_id)
    where redelivery_of is not null`,

  `create table log_pauses (
    endpoint_uid bigint primary key,
    workspace_uid bigint not null,
    revision bigint not null,
    changed_at bigint not null,
    change text not null
  )`,

  `create table log_set_aside (
    stream text collate "C" not null,
    sequence bigint not null,
    set_aside_at bigint not null,
    reason text not null,
    primary key (stream, sequence)
  )`,

  `create table recoveries (
    id uuid primary key,
    workspace_uid bigint not null,
    endpoint_uid bigint not null,
    since bigint not null,
    until bigint not null,
    total integer not null,
    position uuid,
    phase text not null default 'queuing'
  )`,
  `create index recoveries_by_endpoint on recoveries (endpoint_uid, id)`,
  `create index recoveries_queuing on recoveries (id) where phase = 'queuing'`,
  `create table recovery_items (
    recovery_id uuid not null references recoveries on delete cascade,
    source uuid not null,
    stamp uuid not null,
    sent boolean not null default false,
    primary key (recovery_id, source)
  )`,
  `create index recovery_items_unsent on recovery_items (recovery_id) where not sent`,

  `create table notices (
    key text collate "C" primary key,
    workspace_uid bigint not null,
    endpoint_uid bigint not null,
    kind text not null,
    happened_at bigint not null,
    detail text not null,
    tries integer not null default 0,
    due_at timestamptz not null default now()
  )`,
  `create index notices_by_due_time on notices (kind, due_at)`,
];

export class CreateLog extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
