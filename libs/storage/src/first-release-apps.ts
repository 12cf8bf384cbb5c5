import type { Settings } from '@hookjet/settings';
import { clientFor, openPool } from './connection';

/**
 * The first release names its connections `hookjet`. Where the URL gives another name, its apps are
 * known by the query that each asks every second. A connection that has long been silent is one that
 * a pooler or a dead machine left behind; another user's hides its times, and so always counts.
 */
const ADDRESSES = `
  select distinct coalesce(host(client_addr), 'an unknown address') as address
  from pg_stat_activity
  where datname = current_database()
    and (query = 'select from hookjet_migrations'
      or (application_name = 'hookjet' and current_setting('application_name') <> 'hookjet'))
    and coalesce(state_change, now()) > now() - interval '1 minute'
  order by address`;

/** Where apps of the first release are using this database from. */
export async function findFirstReleaseApps(
  settings: Pick<Settings, 'databaseUrl'>,
): Promise<string[]> {
  const pool = openPool(clientFor(settings));
  const { rows } = await pool.query<{ address: string }>(ADDRESSES).finally(() => pool.end());
  return rows.map(({ address }) => address);
}
