import type { ProfileDocument } from '@hookjet/profiles';
import { SHARED } from '@hookjet/records';
import type { Pool } from 'pg';

export interface SharedReading {
  revision: number;
  profiles: [name: string, document: ProfileDocument][];
  producerKeys: { id: string; name: string; tokenHash: string; workspaces: string[] | null }[];
}

export async function readShared(pool: Pool): Promise<SharedReading> {
  const { rows } = await pool.query<SharedReading>(
    `select revision::float8,
       (select coalesce(json_agg(json_build_array(name, document::json)), '[]') from profiles) as profiles,
       (select coalesce(json_agg(k), '[]')
        from (select id, name, token_hash as "tokenHash", workspaces from producer_keys) k) as "producerKeys"
     from revisions where uid = ${SHARED}`,
  );
  if (!rows[0]) throw new Error('the revisions table lacks its shared row');
  return rows[0];
}
