import { Pool } from 'pg';
import { addCountChanges } from '../../libs/delivery-log/src/writing/count-changes';
import { query } from './postgres';
import { until } from './until';

export const OF_WORKSPACE = 'workspace_uid = (select uid from workspaces where id = $1)';

interface HasDatabase {
  databaseUrl: string;
}

export async function withPool(
  { databaseUrl }: HasDatabase,
  work: (pool: Pool) => Promise<unknown>,
): Promise<void> {
  const pool = new Pool({ connectionString: databaseUrl });
  await work(pool).finally(() => pool.end());
}

/** Does now what the worker does every few seconds. That may be adding some of them meanwhile. */
export async function addChangesOf(hookjet: HasDatabase, { id }: { id: string }): Promise<void> {
  const waiting = `select from log_count_changes where ${OF_WORKSPACE}`;
  await until(async () => {
    await withPool(hookjet, addCountChanges);
    return (await query(hookjet.databaseUrl, waiting, [id])).length === 0;
  });
}
