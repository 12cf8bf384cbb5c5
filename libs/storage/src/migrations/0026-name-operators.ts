import { Migration } from '@mikro-orm/migrations';

const STATEMENTS = [
  `create table operator_keys (
    id text primary key,
    name text not null,
    role text not null,
    token_hash text not null unique,
    created_at timestamptz not null,
    last_used_at timestamptz
  )`,
  `alter table portal_links add operator_key_id text references operator_keys on delete cascade`,

  // The root key has no row, so a session finds its key by the hash.
  `create table console_sessions (
    token_hash text primary key,
    key_hash text not null,
    origin text,
    expires_at timestamptz not null
  )`,
  `create index on console_sessions (expires_at)`,

  `alter table users add pruned boolean not null default false`,

  // An entry with no workspace is the installation's.
  `alter table audit_entries alter workspace_uid drop not null`,
  `create index on audit_entries (action, id)`,
  `create index on audit_entries (target_id, id)`,
  `create index on audit_entries (actor_key_id, id) where actor_key_id is not null`,
  `create index installation_audit on audit_entries (target_id, action, id) where workspace_uid is null`,
];

export class NameOperators extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
