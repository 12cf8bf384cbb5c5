import { DEFAULT_NAMESPACE, type Settings } from '@hookjet/settings';
import type { ClientBase, Pool } from 'pg';
import { clientFor, openPool } from './connection';
import { hasSettings } from './table-copies';

// The streams say which database is theirs, but under another namespace those are never looked at.
// So the database says where its streams are.

/** Undefined in a schema from before namespaces. */
export async function readNamespace(client: ClientBase | Pool): Promise<string | undefined> {
  const query = `select to_jsonb(database_id) ->> 'namespace' as namespace from database_id`;
  const { rows } = await client.query<{ namespace: string | null }>(query);
  return rows[0]?.namespace ?? undefined;
}

export async function recordNamespace(client: ClientBase, namespace: string): Promise<void> {
  await client.query('update database_id set namespace = $1 where namespace <> $1', [namespace]);
}

/** The namespace that the database is bound to. One with no settings is still free. */
export async function findNamespaceInUse(
  settings: Pick<Settings, 'databaseUrl'>,
): Promise<string | undefined> {
  const pool = openPool(clientFor(settings));
  try {
    // Not by the list of migrations, which is read only under their lock.
    const migrated = await pool.query(`select where to_regclass('database_id') is not null`);
    if (!migrated.rowCount || !(await hasSettings(pool))) return undefined;
    return (await readNamespace(pool)) ?? DEFAULT_NAMESPACE;
  } finally {
    await pool.end();
  }
}
