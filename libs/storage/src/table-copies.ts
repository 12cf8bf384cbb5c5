import type { Readable, Writable } from 'node:stream';
import { type ClientBase, escapeIdentifier, type Pool } from 'pg';
import { from as copyFrom, to as copyTo } from 'pg-copy-streams';
import { MIGRATIONS_TABLE } from './migrations';

/** Every table but the list of migrations, each after those that it needs. Others may share the database. */
export const TABLES = [
  ...['database_id', 'installation', 'revisions', 'profiles', 'producer_keys', 'workspaces'],
  ...['operator_keys', 'console_sessions'],
  ...['users', 'api_keys', 'portal_links', 'endpoints', 'earlier_routing', 'audit_entries'],
  ...['import_receipts', 'kept_answers', 'jobs', 'expiry_marks', 'erased_events', 'notices'],
  ...['withdrawn_events', 'withdrawal_receipts'],
  ...['recoveries', 'recovery_items', 'log_cursors', 'log_losses', 'log_pauses', 'log_set_aside'],
  ...['log_warnings', 'log_backfills'],
  ...['scrub_rounds', 'deleted_workspaces', 'sources', 'refusals', 'log_counts', 'log_segments'],
  ...['log_count_changes', 'hastenings'],
  ...['log_totals', 'log_backlogs', 'log_failures'],
  ...['log_contents', 'log_bodies', 'log_events', 'log_recipients', 'log_deliveries'],
] as const;

const SETTINGS_TABLES = ['workspaces', 'operator_keys', 'producer_keys', 'profiles', 'sources'];

const NUMBERED_COLUMNS = `
  select attname as name, pg_get_serial_sequence($1, attname) as sequence from pg_attribute
  where attrelid = $1::regclass and attnum > 0 and not attisdropped
    and pg_get_serial_sequence($1, attname) is not null`;

/** The names of those that have been applied. */
export async function readMigrations(client: ClientBase | Pool): Promise<string[]> {
  const found = await client.query('select where to_regclass($1) is not null', [MIGRATIONS_TABLE]);
  if (!found.rowCount) return [];
  const query = `select name from ${MIGRATIONS_TABLE} order by name`;
  return (await client.query<{ name: string }>(query)).rows.map(({ name }) => name);
}

/** It is asked before a migration, so some of the tables may not exist yet. */
export async function hasSettings(client: ClientBase | Pool): Promise<boolean> {
  const existing =
    'select name from unnest($1::text[]) as name where to_regclass(name) is not null';
  for (const { name } of (await client.query<{ name: string }>(existing, [SETTINGS_TABLES])).rows) {
    if ((await client.query(`select from ${name} limit 1`)).rowCount) return true;
  }
  return false;
}

/** The ids of the keys that endpoints' secrets are encrypted with. */
export async function readSecretsKeyIds(client: ClientBase): Promise<string[]> {
  const query = `select distinct split_part(secrets, '.', 2) as id from endpoints`;
  return (await client.query<{ id: string }>(query)).rows.map(({ id }) => id);
}

/** In the text format of COPY, which any server reads back whatever its own settings. */
export async function copyOut(client: ClientBase, table: string): Promise<Readable> {
  await client.query(`set local datestyle = iso; set local extra_float_digits = 3`);
  return client.query(copyTo(`copy (select * from ${escapeIdentifier(table)}) to stdout`));
}

export const copyIn = (client: ClientBase, table: string): Writable =>
  client.query(copyFrom(`copy ${escapeIdentifier(table)} from stdin`));

export async function emptyTables(client: ClientBase): Promise<void> {
  await client.query(`truncate ${TABLES.join(', ')}`);
}

/** After `copyIn`: new rows are numbered on from the copied ones, and queries are planned for them. */
export async function settleTable(client: ClientBase, table: string): Promise<void> {
  const { rows } = await client.query<{ name: string; sequence: string }>(NUMBERED_COLUMNS, [
    table,
  ]);
  for (const { name, sequence } of rows) {
    const last = `max(${escapeIdentifier(name)})`;
    await client.query(`select setval($1, ${last}) from ${escapeIdentifier(table)}`, [sequence]);
  }
  await client.query(`analyze ${escapeIdentifier(table)}`);
}
