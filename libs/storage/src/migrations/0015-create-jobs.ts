import { Migration } from '@mikro-orm/migrations';

/**
 * The operator's jobs have no workspace. A selection can name people, so it goes with the cursor,
 * when the worker is done with the job. While `is_banning`, the engine sends no event that it selects.
 */
const STATEMENTS = [
  `create table jobs (
    id uuid primary key,
    workspace_uid bigint references workspaces on delete cascade,
    kind text not null,
    state text not null default 'running',
    selection jsonb,
    cursor jsonb,
    is_banning boolean not null,
    total integer not null default 0,
    done integer not null default 0,
    ended_at bigint
  )`,
  `create index jobs_by_workspace on jobs (workspace_uid, id)`,
  `create index jobs_open on jobs (workspace_uid, id) where cursor is not null`,
  `create index jobs_banning on jobs (workspace_uid) where is_banning`,
  `alter table log_events add column producer_key_id text collate "C"`,
  // The event whose reply the answer quotes, so that an erasure can find it.
  `alter table kept_answers add column event_id text collate "C"`,
  // Tells an erasure how far to search the streams. What the first release let expire is not known.
  `create table expiry_marks (workspace_uid bigint not null, cutoff bigint not null)`,
  `create index expiry_marks_by_workspace on expiry_marks (workspace_uid, cutoff)`,
  `insert into expiry_marks select uid, extract(epoch from now()) * 1000 from workspaces`,
];

export class CreateJobs extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
