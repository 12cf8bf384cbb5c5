import { Migration } from '@mikro-orm/migrations';

export class CreatePortalLinks extends Migration {
  override up(): void {
    this.addSql(`
      create table portal_links (
        token_hash text primary key,
        workspace_uid bigint not null,
        user_id text not null,
        expires_at timestamptz not null,
        foreign key (workspace_uid, user_id) references users on delete cascade
      );
      create index on portal_links (workspace_uid, user_id);
      create index on portal_links (expires_at);
    `);
  }
}
