import { Migration } from '@mikro-orm/migrations';

/** One row for each `Idempotency-Key` of a caller. `sealed` holds its request's digest and answer. */
export class KeepAnswers extends Migration {
  override up(): void {
    this.addSql(`
      create table kept_answers (
        key_hash text primary key,
        workspace_uid bigint references workspaces on delete cascade,
        sealed text not null,
        claimant uuid not null,
        claimed_until timestamptz not null,
        has_changed boolean not null default false,
        expires_at timestamptz not null
      );
      create index on kept_answers (workspace_uid);
      create index on kept_answers (expires_at);
    `);
  }
}
