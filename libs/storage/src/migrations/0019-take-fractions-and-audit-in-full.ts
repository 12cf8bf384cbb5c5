import { Migration } from '@mikro-orm/migrations';

/** The first release named only the member, but the key that it named was the admin's. */
const CREDIT_ACTING_ADMINS = `
  with owners as (
    select id, coalesce(
      (select c.details->>'user_id' from audit_entries c
       where (c.workspace_uid, c.target_id, c.action) = (a.workspace_uid, a.actor_key_id, 'key.created')
         and c.id < a.id order by c.id desc limit 1),
      (select user_id from api_keys k
       where (k.workspace_uid, k.id) = (a.workspace_uid, a.actor_key_id)
         and k.created_at <= a.created_at)) as owner
    from audit_entries a where actor_type = 'key')
  update audit_entries a set details = details || jsonb_build_object('acting_admin', owner)
  from owners where owners.id = a.id and owner <> actor_user_id`;

const STATEMENTS = [
  `alter table workspaces alter rate_limit type double precision`,
  `alter table endpoints alter rate_limit type double precision`,
  `alter table audit_entries add changes jsonb`,
  `create index on audit_entries (workspace_uid, target_id, id)`,
  `create index on audit_entries (workspace_uid, action, id)`,
  `create index audit_deletions on audit_entries (workspace_uid, target_id, action, id)
     where action in ('user.deleted', 'key.deleted', 'endpoint.deleted')`,
  CREDIT_ACTING_ADMINS,
];

export class TakeFractionsAndAuditInFull extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
