import type { Pool } from 'pg';
import type { Pairing } from '@hookjet/directory';

/** The last sequence of FACTS that may be trimmed, since the log has it. */
export async function lastSpareFact(pairing: Pairing, pool: Pool): Promise<number> {
  // Another database knows neither the real retention nor what the real log has yet to read.
  await pairing.confirm();
  const [cursor] = (await pool.query<{ sequence: string }>('select sequence from log_cursor')).rows;
  // The last fact always stays, so that a projector that starts afresh can tell it is done.
  return Math.max(0, Number(cursor?.sequence ?? 0) - 1);
}
