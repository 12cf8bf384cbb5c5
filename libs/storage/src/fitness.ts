import type { ClientBase, Pool } from 'pg';

/** The SQLSTATE of a write to a server that takes none. */
export const READ_ONLY = '25006';

const ASK = `
  select current_setting('transaction_read_only') = 'on' as read_only,
    current_setting('server_encoding') as encoding`;

/**
 * Rejects unless Hookjet can work with this database. No app may so much as read from a standby:
 * its settings can be behind, and work for an endpoint that it lacks would be dropped.
 */
export async function requireFitness(client: ClientBase | Pool): Promise<void> {
  const { rows } = await client.query<{ read_only: boolean; encoding: string }>(ASK);
  const [{ read_only: readOnly, encoding } = {}] = rows;
  if (encoding !== 'UTF8') {
    throw new Error(
      `the database has the encoding ${encoding}, and Hookjet needs UTF8 to store every event. ` +
        'Make one with `createdb --encoding=UTF8 --locale=C --template=template0`. ' +
        'If this one has been in use, copy it there with `pg_dump --encoding=UTF8`',
    );
  }
  if (readOnly) {
    const message = 'the server is read-only, as a standby is, and Hookjet needs the primary';
    throw Object.assign(new Error(message), { code: READ_ONLY });
  }
}
