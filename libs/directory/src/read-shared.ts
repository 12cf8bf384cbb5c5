import type { ProfileDocument } from '@hookjet/profiles';
import { SHARED } from '@hookjet/records';
import type { Pool } from 'pg';

export interface SharedReading {
  revision: number;
  /** The document is null if its digest was given as known. */
  profiles: [name: string, digest: string, document: ProfileDocument | null][];
  producerKeys: { id: string; name: string; tokenHash: string; workspaces: string[] | null }[];
}

/** A catalog can be megabytes, so one that has not changed is not sent and parsed again. */
export async function readShared(pool: Pool, knownDigests: string[]): Promise<SharedReading> {
  const { rows } = await pool.query<SharedReading>(
    `select revision::float8,
       (select coalesce(json_agg(json_build_array(
          name, digest, case when digest <> all($1::text[]) then document::json end)), '[]')
        from profiles, encode(sha256(convert_to(document, 'UTF8')), 'hex') as digest) as profiles,
       (select coalesce(json_agg(k), '[]')
        from (select id, name, token_hash as "tokenHash", workspaces from producer_keys) k) as "producerKeys"
     from revisions where uid = ${SHARED}`,
    [knownDigests],
  );
  if (!rows[0]) throw new Error('the revisions table lacks its shared row');
  return rows[0];
}
