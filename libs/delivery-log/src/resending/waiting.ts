import type { EndpointUid, Stamp, WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { sqlList, toStamp, UNFINISHED_STATES } from '../tables/columns';

const PAGE = 2000;

export interface WaitingEndpoint {
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
}

/** Each state is a range of its own in the index of unsuccessful deliveries. */
const EACH_STATE = `unnest('{${UNFINISHED_STATES.join()}}'::text[]) as wanted`;
const IN_THAT_STATE = `state = wanted and state <> 'succeeded'`;

/** Skips from one endpoint to the next in the index, so that a long backlog is never read. */
const ENDPOINTS = `
  with recursive owners (uid) as (
    select min(endpoint_uid) from log_deliveries where state <> 'succeeded'
    union all
    select (select min(endpoint_uid) from log_deliveries where state <> 'succeeded' and endpoint_uid > uid)
    from owners where uid is not null)
  select distinct workspace_uid::float8 as workspace, uid::float8 as endpoint
  from owners, ${EACH_STATE}, lateral (
    select workspace_uid from log_deliveries
    where endpoint_uid = uid and ${IN_THAT_STATE} and stamp < $1
    order by stamp limit 1) as oldest`;

const COUNTS = `
  select uid::float8 as endpoint, sum(found)::float8 as deliveries
  from unnest($1::int8[]) as uid, ${EACH_STATE}, lateral (
    select count(*) as found from log_deliveries
    where endpoint_uid = uid and ${IN_THAT_STATE} and stamp < $2) as counted
  group by uid`;

const STAMPS = `
  select stamp from ${EACH_STATE}, lateral (
    select stamp from log_deliveries
    where endpoint_uid = $1 and ${IN_THAT_STATE} and stamp > $2 and stamp < $3
    order by stamp limit ${PAGE}) as page
  order by stamp limit ${PAGE}`;

/** A repeated attempt leaves the rank as it is, and a manual retry is numbered before it is logged. */
const VERSIONS = `
  select stamp, concat(rank, ' ', octet_length(attempts), ' ', attempts_asked) as version
  from log_deliveries
  where endpoint_uid = $1 and stamp = any($2) and state in ${sqlList(UNFINISHED_STATES)}`;

/** What the log takes to be waiting in the streams. `before` leaves out newer deliveries. */
@Injectable()
export class WaitingDeliveries {
  constructor(private readonly database: Database) {}

  async endpoints(before: Stamp): Promise<WaitingEndpoint[]> {
    return (await this.database.pool.query<WaitingEndpoint>(ENDPOINTS, [before])).rows;
  }

  async counts(
    endpoints: readonly EndpointUid[],
    before: Stamp,
  ): Promise<Map<EndpointUid, number>> {
    const { rows } = await this.database.pool.query<{ endpoint: EndpointUid; deliveries: number }>(
      COUNTS,
      [endpoints, before],
    );
    return new Map(rows.map(({ endpoint, deliveries }) => [endpoint, deliveries]));
  }

  /** A page at a time, oldest first. */
  async *stamps(endpoint: EndpointUid, before: Stamp): AsyncGenerator<Stamp[]> {
    for (let after: string | undefined = '0'.repeat(32); after;) {
      const values: unknown[] = [endpoint, after, before];
      const { rows } = await this.database.pool.query<{ stamp: string }>(STAMPS, values);
      yield rows.map(({ stamp }) => toStamp(stamp));
      after = rows[PAGE - 1]?.stamp;
    }
  }

  /** For each of these that is unfinished, a text that changes with any news of it. */
  async versions(endpoint: EndpointUid, stamps: readonly Stamp[]): Promise<Map<Stamp, string>> {
    const { rows } = await this.database.pool.query<{ stamp: string; version: string }>(VERSIONS, [
      endpoint,
      stamps,
    ]);
    return new Map(rows.map(({ stamp, version }) => [toStamp(stamp), version]));
  }
}
