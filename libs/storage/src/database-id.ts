import type { Settings } from '@hookjet/settings';
import type { ClientBase, Pool } from 'pg';
import { clientFor, openPool } from './connection';

/** Drawn by the first migration, so a backup has the same id and any other database another. */
export async function readDatabaseId(client: ClientBase | Pool): Promise<string> {
  const { rows } = await client.query<{ id: string }>('select id from database_id');
  if (!rows[0]) throw new Error('the database_id table lacks its row');
  return rows[0].id;
}

/** For a command, which has no standing pool. */
export function readDatabaseIdOnce(settings: Pick<Settings, 'databaseUrl'>): Promise<string> {
  const pool = openPool(clientFor(settings));
  return readDatabaseId(pool).finally(() => pool.end());
}
