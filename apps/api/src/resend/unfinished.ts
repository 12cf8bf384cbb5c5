import type { Pool } from 'pg';
import type { EndpointUid, Stamp, WorkspaceUid } from '@hookjet/records';
import type { DeliveryColumns } from '../log/stored-delivery';
import { sqlList, UNFINISHED_STATES } from '../log/vocabulary';

const BATCH = 500;
const BATCH_BYTES = 4 * 1024 * 1024;

export interface Unfinished {
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
  readonly stamp: string;
  /** Rises with each piece of news about the delivery. */
  readonly rank: number;
}

export interface UnfinishedRow extends DeliveryColumns {
  rank: number;
  attempts_asked: number | null;
  body: Buffer;
}

/** Skips from one endpoint to the next in the index, so that a long backlog is never read. */
const OLDEST = `
  with recursive owners (uid) as (
    select min(endpoint_uid) from log_deliveries where state <> 'succeeded'
    union all
    select (select min(endpoint_uid) from log_deliveries where state <> 'succeeded' and endpoint_uid > uid)
    from owners where uid is not null)
  select distinct on (uid) workspace_uid::float8 as workspace, uid::float8 as endpoint, stamp, rank
  from owners, unnest($2::text[]) as wanted, lateral (
    select workspace_uid, stamp, rank from log_deliveries
    where endpoint_uid = uid and state = wanted and state <> 'succeeded' and stamp < $1
    order by stamp limit 1) as oldest
  order by uid, stamp`;

const WITH_BODIES = `
  select * from (
    select d.*, b.body,
      sum(octet_length(b.body)) over (order by stamp) - octet_length(b.body) as bytes_before
    from log_deliveries d join log_bodies b using (workspace_uid, stamp, body_key)
    where endpoint_uid = $1 and state in ${sqlList(UNFINISHED_STATES)} and stamp < $2
    order by stamp limit ${BATCH}) as unfinished
  where bytes_before < ${BATCH_BYTES} order by stamp`;

/** Each endpoint's oldest unfinished delivery, if that is older than `before`. */
export async function oldestUnfinished(pool: Pool, before: Stamp): Promise<Unfinished[]> {
  return (await pool.query<Unfinished>(OLDEST, [before, UNFINISHED_STATES])).rows;
}

/** One batch, oldest first. */
export async function unfinishedBefore(
  pool: Pool,
  endpoint: EndpointUid,
  before: Stamp,
): Promise<UnfinishedRow[]> {
  return (await pool.query<UnfinishedRow>(WITH_BODIES, [endpoint, before])).rows;
}
