import type { Pool, PoolClient } from 'pg';

/** The time limit frees the locks of a process that froze in the middle. */
const BEGIN = `begin; set local idle_in_transaction_session_timeout = '15s'`;

/** After a failure the connection is closed, which undoes whatever it had begun or locked. */
export async function withConnection<Result>(
  pool: Pool,
  work: (client: PoolClient) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  try {
    const result = await work(client);
    client.release();
    return result;
  } catch (error) {
    client.release(true);
    throw error;
  }
}

export function inTransaction<Result>(
  pool: Pool,
  work: (client: PoolClient) => Promise<Result>,
): Promise<Result> {
  return withConnection(pool, async (client) => {
    await client.query(BEGIN);
    const result = await work(client);
    await client.query('commit');
    return result;
  });
}
