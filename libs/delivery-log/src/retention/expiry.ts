import { Directory } from '@hookjet/directory';
import { firstStampAt } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import type { ClientBase, Pool } from 'pg';
import { attemptStarts, FINISHED_STATES, IN_ANY_STATE, sqlList } from '../tables/columns';

/** Rows for one statement: few enough that its locks and its burst of WAL go unnoticed. */
const BATCH = 5000;
const WORKSPACES_PER_STATEMENT = 500;

const CUTOFFS = `cutoffs as (
  select * from unnest($2::text[], $3::uuid[], $5::int8[]) as c (profile, cutoff, ended_before))`;

const DUE = `${CUTOFFS}, due as (
  select w.uid, c.* from workspaces w join cutoffs c using (profile) where w.uid = any($1))`;

/** The first release recorded no end, and the upgrade left its successes without one. */
const ENDED_AT = `coalesce(ended_at, (select max(at) from unnest(${attemptStarts('attempts')}) at), 0)`;

/**
 * An endpoint with a profile of its own keeps its deliveries for as long as that one says. None ends
 * before it is made, so the stamps narrow the search, and no index is needed on the end.
 */
const DELIVERIES = `
  with ${DUE}, own as materialized (
    select e.uid, c.* from endpoints e join cutoffs c using (profile)
    where e.workspace_uid = any($1))
  delete from log_deliveries where state in ${sqlList(FINISHED_STATES)} and ctid = any(array(
    select old.ctid from due, lateral (
      select ctid from log_deliveries
      where workspace_uid = due.uid and state in ${sqlList(FINISHED_STATES)}
        and stamp >= $4 and stamp < due.cutoff and endpoint_uid not in (select uid from own)
        and ${ENDED_AT} < due.ended_before
      limit ${BATCH}) old
    union all
    select old.ctid from own, lateral (
      select ctid from log_deliveries
      where endpoint_uid = own.uid and state in ${sqlList(FINISHED_STATES)}
        and stamp >= $4 and stamp < own.cutoff and ${ENDED_AT} < own.ended_before
      limit ${BATCH}) old
    limit ${BATCH}))`;

const BODIES = `
  with ${DUE}
  delete from log_bodies where ctid = any(array(
    select old.ctid from due, lateral (
      select b.ctid from log_bodies b
      where b.workspace_uid = due.uid and b.stamp >= $4 and b.stamp < due.cutoff
        and not exists (
          select from log_deliveries d where d.workspace_uid = b.workspace_uid
            and ${IN_ANY_STATE} and d.stamp = b.stamp and d.body_key = b.body_key offset 0)
      limit ${BATCH}) old
    limit ${BATCH}))`;

const EVENTS = `
  with ${DUE}, gone as (
    delete from log_events where ctid = any(array(
      select old.ctid from due, lateral (
        select e.ctid from log_events e
        where e.workspace_uid = due.uid and e.acceptance >= $4 and e.acceptance < due.cutoff
          and not exists (
            select from log_deliveries d where d.workspace_uid = e.workspace_uid
              and ${IN_ANY_STATE} and d.stamp = e.acceptance offset 0)
        limit ${BATCH}) old
      limit ${BATCH}))
    returning workspace_uid, acceptance, detail is not null as detailed),
  unlisted as (
    delete from log_recipients r using gone
    where gone.detailed and (r.workspace_uid, r.acceptance) = (gone.workspace_uid, gone.acceptance))
  select from gone`;

/** Deletes deliveries that ended over a retention ago, then the bodies and events left unused. */
@Injectable()
export class Expiry {
  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
  ) {}

  mayHaveExpired(time: number): boolean {
    const age = Date.now() - time;
    return this.retentions().some(([, retention]) => age > retention);
  }

  /** Of every workspace. What belongs to no profile goes at `cutoff`. Resolves as `expire` does. */
  async expireAll(cutoff: number, signal: AbortSignal): Promise<number> {
    const { pool } = this.database;
    const { rows } = await pool.query<{ uid: number }>('select uid::float8 from workspaces');
    let deleted = 0;
    for (let at = 0; at < rows.length; at += WORKSPACES_PER_STATEMENT) {
      const some = rows.slice(at, at + WORKSPACES_PER_STATEMENT).map(({ uid }) => uid);
      deleted += await this.expire(pool, some, 0, signal);
    }
    await pool.query('delete from log_set_aside where set_aside_at < $1', [cutoff]);
    await pool.query('delete from recoveries where id < $1', [firstStampAt(cutoff)]);
    return deleted;
  }

  /** Looks at nothing older than `since`, and resolves with the number of rows deleted. */
  async expire(
    client: ClientBase | Pool,
    workspaces: readonly number[],
    since = 0,
    signal?: AbortSignal,
  ): Promise<number> {
    const now = Date.now();
    const retentions = this.retentions();
    const values = [
      workspaces,
      retentions.map(([name]) => name),
      retentions.map(([, retention]) => firstStampAt(now - retention)),
      firstStampAt(since),
      retentions.map(([, retention]) => Math.max(0, now - retention)),
    ];
    let total = 0;
    for (const statement of [DELIVERIES, BODIES, EVENTS]) {
      let deleted = BATCH;
      while (deleted === BATCH && !signal?.aborted) {
        deleted = (await client.query(statement, values)).rowCount ?? 0;
        total += deleted;
      }
    }
    return total;
  }

  private retentions(): [profile: string, retention: number][] {
    const { profiles } = this.directory;
    return profiles.names().map((name) => [name, profiles.get(name)?.logRetention ?? Infinity]);
  }
}
