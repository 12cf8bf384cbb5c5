import { Migration } from '@mikro-orm/migrations';

const READ_ONLY = `
  alter table api_keys add read_only boolean not null default false;
  alter table portal_links add read_only boolean not null default false`;

const DELETED_CREATORS = `
  alter table endpoints add creator_deleted boolean not null default false;
  update endpoints e set creator_deleted = true
  where scope = 'workspace' and user_id is not null
    and not exists (select from users u where (u.workspace_uid, u.id) = (e.workspace_uid, e.user_id))`;

/** `\x3f` is the question mark, which the driver would take for a parameter. */
const ONLY_ORIGINS_IN_THE_AUDIT_LOG = String.raw`
  update audit_entries
  set details = details || jsonb_build_object('url', substring(details->>'url' from '^[a-z]+://[^/#\x3f]+'))
  where details->>'url' is not null`;

/** A workspace that is missing cannot be told from one that is yet to come, so neither stays. */
const UNBIND_MISSING_WORKSPACES = `
  update producer_keys set workspaces = (
    select coalesce(jsonb_agg(id order by place), '[]')
    from jsonb_array_elements_text(workspaces) with ordinality as named (id, place)
    where id in (select w.id from workspaces w))
  where jsonb_typeof(workspaces) = 'array'`;

/** No list of what earlier imports brought was kept: it is all that their workspaces have or had. */
const IMPORT_RECEIPTS = `
  create table import_receipts (digest text collate "C" primary key);

  with imported as (
    select uid, id from workspaces
    where uid in (select workspace_uid from audit_entries where action = 'workspace.imported')),
  things (workspace_uid, kind, name) as (
    select uid, 'workspace', id from imported
    union all select workspace_uid, 'user', id from users
    union all select workspace_uid, 'key', id from api_keys
    union all select workspace_uid, 'token', token_hash from api_keys
    union all select workspace_uid, 'endpoint', id from endpoints where imported
    union all select workspace_uid, split_part(action, '.', 1), target_id from audit_entries
      where action in ('user.deleted', 'key.deleted', 'endpoint.deleted'))
  insert into import_receipts
  select distinct encode(sha256(convert_to(concat_ws(' ', w.id, kind, name), 'UTF8')), 'hex')
  from things join imported w on w.uid = workspace_uid`;

export class NarrowRights extends Migration {
  override up(): void {
    this.addSql(READ_ONLY);
    this.addSql(DELETED_CREATORS);
    this.addSql(ONLY_ORIGINS_IN_THE_AUDIT_LOG);
    this.addSql(UNBIND_MISSING_WORKSPACES);
    this.addSql(IMPORT_RECEIPTS);
  }
}
