import { Migration } from '@mikro-orm/migrations';

/** A refusal has the workspace's id as the event gave it, since there may be no such workspace. */
const STATEMENTS = [
  `create table sources (
    name text collate "C" primary key,
    revision text not null,
    stream text,
    subject text,
    start text not null,
    max_bytes float8,
    workspaces jsonb,
    map jsonb,
    position jsonb not null,
    created_at timestamptz not null,
    updated_at timestamptz not null
  )`,
  `create table refusals (
    id bigint generated always as identity primary key,
    refused_at timestamptz not null,
    transport text not null,
    producer_key_id text,
    source text,
    code text not null,
    detail text not null,
    workspace text,
    event_id text,
    event_type text,
    reference text,
    recipients jsonb,
    origin text unique,
    published_at timestamptz,
    subject text,
    headers json,
    body bytea,
    kept_bytes integer
  )`,
  `create index refusals_of_workspace on refusals (workspace, id)`,
  `create index refusals_of_event on refusals (event_id) where event_id is not null`,
  `create index refusals_of_reference on refusals (reference) where reference is not null`,
  `create index refusals_kept on refusals (id) include (kept_bytes) where kept_bytes is not null`,
];

export class CreateSourcesAndRefusals extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
