import { Migration } from '@mikro-orm/migrations';

/** A hastening has its job's id, and outlasts the job for as long as any of its retries waits. */
const STATEMENTS = [
  `create table hastenings (
    id uuid primary key,
    workspace_uid bigint not null references workspaces on delete cascade,
    endpoint_uid bigint not null references endpoints on delete cascade,
    at bigint not null,
    selection jsonb,
    through uuid
  )`,
  `create index hastenings_by_endpoint on hastenings (endpoint_uid, at)`,
  `create index hastenings_by_workspace on hastenings (workspace_uid)`,
];

export class HastenRetries extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
