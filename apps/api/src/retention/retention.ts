import { Injectable } from '@nestjs/common';
import { StreamTrimmer } from '@hookjet/broker';
import { Directory, EarlierRouting, Pairing } from '@hookjet/directory';
import { type EndpointUid, firstStampAt, timeOf, type WorkspaceUid } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Chore } from '../log/chore';
import { LogEraser } from '../log/log-eraser';
import { withConnection } from '../log/transaction';
import { sqlList, toStamp, UNFINISHED_STATES } from '../log/vocabulary';
import { compact } from './compaction';
import { Expiry } from './expiry';
import { lastSpareFact } from './spare-facts';

const WORKSPACES_PER_STATEMENT = 500;
const SWEEPS_BETWEEN_ORPHAN_HUNTS = 60;

/** Steps from each distinct value of an indexed column to the next, reading nothing in between. */
const orphans = (table: string, column: string, owners: string): string => `
  with recursive found (uid) as (
    select min(${column}) from ${table}
    union all
    select (select min(${column}) from ${table} where ${column} > uid) from found
    where uid is not null)
  select uid from found
  where uid is not null and not exists (select from ${owners} o where o.uid = found.uid)`;

const OLDEST_UNFINISHED = `
  select old.stamp from workspaces w, lateral (
    select stamp from log_deliveries
    where workspace_uid = w.uid and state in ${sqlList(UNFINISHED_STATES)}
      and stamp >= $1 and stamp < $2
    order by stamp limit 1) old
  order by stamp limit 1`;

/** Deletes what has expired, from Postgres and from the streams, and frees its space. */
@Injectable()
export class Retention extends Chore {
  private sweeps = 0;

  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly pairing: Pairing,
    private readonly earlier: EarlierRouting,
    private readonly expiry: Expiry,
    private readonly eraser: LogEraser,
    private readonly trimmer: StreamTrimmer,
    private readonly settings: Settings,
    log: Log,
  ) {
    super('Retention', log);
  }

  protected async step(signal: AbortSignal): Promise<number> {
    const { pool } = this.database;
    const profiles = await this.directory.latestProfiles();
    const cutoff = Date.now() - profiles.longestRetention;

    const workspaces = await this.uids('select uid from workspaces');
    let deleted = 0;
    for (let at = 0; at < workspaces.length; at += WORKSPACES_PER_STATEMENT) {
      const some = workspaces.slice(at, at + WORKSPACES_PER_STATEMENT);
      deleted += await this.expiry.expire(pool, some, 0, signal);
    }
    await this.earlier.forgetBefore(cutoff - this.settings.backlogMaxAge);
    await pool.query('delete from log_set_aside where set_aside_at < $1', [cutoff]);
    await pool.query(`delete from recoveries where id < $1`, [firstStampAt(cutoff)]);
    await pool.query('delete from kept_answers where expires_at < now() and held_until < now()');
    if (this.sweeps % SWEEPS_BETWEEN_ORPHAN_HUNTS === 0) await this.eraseOrphans();
    this.sweeps += 1;

    // Neither is urgent, and a failure must not bring the whole sweep round again in a second.
    await withConnection(pool, (client) => compact(client, deleted)).catch((error: unknown) =>
      this.log.warn({ error }, 'The log was not compacted this time'),
    );
    await this.trimStreams(cutoff).catch((error: unknown) =>
      this.log.warn({ error }, 'The streams were not trimmed this time'),
    );
    return this.settings.retentionInterval;
  }

  private async eraseOrphans(): Promise<void> {
    for (const table of ['log_events', 'log_bodies']) {
      for (const uid of await this.uids(orphans(table, 'workspace_uid', 'workspaces'))) {
        await this.eraser.eraseWorkspace(uid as WorkspaceUid);
      }
    }
    for (const table of ['log_deliveries', 'log_pauses', 'recoveries']) {
      for (const uid of await this.uids(orphans(table, 'endpoint_uid', 'endpoints'))) {
        await this.eraser.eraseEndpoint(uid as EndpointUid);
      }
    }
  }

  /** A rebuild needs the pack of an unfinished delivery, so that stays for a while longer. */
  private async trimStreams(cutoff: number): Promise<void> {
    const { pool } = this.database;
    const spare = await lastSpareFact(this.pairing, pool);
    const { rows } = await pool.query<{ stamp: string }>(OLDEST_UNFINISHED, [
      firstStampAt(cutoff - this.settings.backlogMaxAge),
      firstStampAt(cutoff),
    ]);
    const olderThan = rows[0] ? timeOf(toStamp(rows[0].stamp)) : cutoff;
    await this.trimmer.trim(olderThan, spare);
  }

  private async uids(query: string): Promise<number[]> {
    const { rows } = await this.database.pool.query<{ uid: string }>(query);
    return rows.map((row) => Number(row.uid));
  }
}
