import { Migration } from '@mikro-orm/migrations';

const STATEMENTS = [
  // A job outlasts its endpoint, so that whoever follows it learns why it ended.
  `alter table jobs add column endpoint_uid bigint, add column reason text,
    add column counts jsonb not null default '{}'`,
  // Kept for as long as the workspace: a suspended endpoint's queue can hold a delivery for any time.
  `create table withdrawn_events (
    workspace_uid bigint not null,
    acceptance uuid not null,
    job_id uuid not null,
    withdrawn_at bigint not null,
    primary key (workspace_uid, acceptance)
  )`,
  // Who was sent a withdrawn event. It is a copy, since the log's rows may expire before the job does.
  `create table withdrawal_receipts (
    job_id uuid not null references jobs on delete cascade,
    acceptance uuid not null,
    endpoint_uid bigint not null,
    workspace_uid bigint not null,
    stamp uuid not null,
    alias bigint,
    event_id text not null,
    event_type text not null,
    succeeded boolean not null,
    primary key (job_id, acceptance, endpoint_uid)
  )`,
  `create index withdrawal_receipts_by_result
    on withdrawal_receipts (job_id, succeeded, acceptance, endpoint_uid)`,
  `create index withdrawal_receipts_by_endpoint on withdrawal_receipts (endpoint_uid)`,
  `create index withdrawal_receipts_by_workspace on withdrawal_receipts (workspace_uid)`,
];

export class WithdrawEvents extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
