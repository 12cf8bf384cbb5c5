import { Migration } from '@mikro-orm/migrations';

const OWNED_BY_WORKSPACE = 'workspace_uid bigint not null references workspaces on delete cascade';

export class CreateSettings extends Migration {
  override up(): void {
    this.addSql(`
      create table database_id (id uuid primary key);
      insert into database_id values (gen_random_uuid());

      create table revisions (
        uid bigint primary key,
        revision bigint not null default 0,
        changed_at timestamptz not null default clock_timestamp()
      );
      create index on revisions (changed_at);
      insert into revisions (uid) values (0);

      create table profiles (
        name text primary key,
        document text not null,
        updated_at timestamptz not null
      );

      create table producer_keys (
        id text primary key,
        name text not null,
        token_hash text not null unique,
        workspaces jsonb,
        created_at timestamptz not null
      );

      create table workspaces (
        uid bigint primary key,
        id text not null unique,
        name text not null,
        profile text not null,
        external_id_json text,
        webhooks_enabled boolean not null,
        workspace_scope_enabled boolean not null,
        created_at timestamptz not null,
        updated_at timestamptz not null
      );

      create table users (
        ${OWNED_BY_WORKSPACE},
        id text not null,
        name text,
        email text,
        admin boolean not null,
        active boolean not null,
        created_at timestamptz not null,
        updated_at timestamptz not null,
        primary key (workspace_uid, id)
      );
      create index on users (workspace_uid, lower(email));

      create table api_keys (
        workspace_uid bigint not null,
        id text not null,
        user_id text not null,
        name text,
        token_hash text not null unique,
        admin boolean not null,
        active boolean not null,
        scopes jsonb,
        created_at timestamptz not null,
        primary key (workspace_uid, id),
        foreign key (workspace_uid, user_id) references users on delete cascade
      );
      create index on api_keys (workspace_uid, user_id);

      create sequence endpoint_numbers;

      create table endpoints (
        uid bigint primary key,
        ${OWNED_BY_WORKSPACE},
        id text not null,
        name text,
        description text not null,
        url text not null,
        scope text not null check (scope in ('workspace', 'user')),
        user_id text check (scope = 'workspace' or user_id is not null),
        key_id text,
        profile text,
        event_types jsonb not null,
        filter text,
        ordered boolean not null,
        rate_limit integer,
        signature text not null,
        secrets text not null,
        public_key text,
        previous_secret_expires_at timestamptz,
        credential_outline jsonb not null,
        status text not null check (status in ('active', 'disabled')),
        disabled_reason text check ((status = 'active') = (disabled_reason is null)),
        imported boolean not null,
        created_sequence bigint not null,
        created_time bigint not null,
        enabled_sequence bigint not null,
        enabled_time bigint not null,
        enabled_revision bigint not null,
        created_at timestamptz not null,
        updated_at timestamptz not null,
        unique (workspace_uid, id)
      );
      create index on endpoints (workspace_uid, created_at, uid);

      create table audit_entries (
        id bigserial primary key,
        ${OWNED_BY_WORKSPACE},
        action text not null,
        actor_type text not null,
        actor_user_id text,
        actor_key_id text,
        target_id text not null,
        details jsonb not null,
        created_at timestamptz not null
      );
      create index on audit_entries (workspace_uid, id);
    `);
  }
}
