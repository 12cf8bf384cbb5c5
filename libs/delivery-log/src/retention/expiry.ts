import { Directory } from '@hookjet/directory';
import { firstStampAt } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Faults, Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { ClientBase, Pool } from 'pg';
import { listSegments, type Segment } from '../tables/segments';
import { compact } from './compaction';
import type { Retentions } from './cutoffs';
import { thinCounts } from './expired-counts';
import { deleteExpiredRows } from './expired-rows';
import { DELETE_LOWER_MARKS } from './expiry-marks';
import { measureSegment, rewriteSegments } from './rewrite-segments';
import { expiresByRow, type Measured, runsToRewrite, spanFor } from './segment-plan';

const WORKSPACES_PER_STATEMENT = 500;

const PROFILES_IN_USE = `
  select profile from workspaces union select profile from endpoints where profile is not null`;

export interface Cleanup {
  /** What belongs to no profile goes once it is older than this. */
  readonly cutoff: number;
  /** All events that were accepted before this have their decision in the log. */
  readonly settledBefore: number;
  readonly signal: AbortSignal;
}

/** Removes deliveries that ended over a retention ago, and the events and contents left unused. */
@Injectable()
export class Expiry {
  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly faults: Faults,
    private readonly log: Log,
  ) {}

  mayHaveExpired(time: number): boolean {
    return Date.now() - time > Math.min(...this.retentions().values());
  }

  async segmentSpan(client: ClientBase): Promise<number> {
    return spanFor([...(await this.retentionsInUse(client)).values()]);
  }

  /** Of what has just been written, so that old facts bring back nothing that had expired. */
  async expireWritten(
    client: ClientBase,
    written: { segments: readonly Segment[]; workspaces: readonly number[]; since: number },
  ): Promise<void> {
    const { segments, workspaces, since } = written;
    for (const segment of segments) {
      if (!this.mayHaveExpired(Math.max(since, segment.starts))) continue;
      await deleteExpiredRows(client, {
        segment,
        workspaces,
        since,
        retentions: this.retentions(),
      });
    }
  }

  async expireAll(cleanup: Cleanup): Promise<void> {
    const { pool } = this.database;
    const retentions = await this.retentionsInUse(pool);
    const staying = await this.dropSegments(retentions, cleanup);
    const now = Date.now();
    for (const segment of await listSegments(pool)) {
      const stays = staying.has(segment.id);
      const byRow = [...retentions].filter(([, ms]) => expiresByRow(segment, ms, { now, stays }));
      if (byRow.length > 0) await this.deleteRows(segment, new Map(byRow), cleanup);
    }

    await pool.query(DELETE_LOWER_MARKS);
    const { cutoff } = cleanup;
    await pool.query('delete from log_set_aside where set_aside_at < $1', [cutoff]);
    await pool.query(`delete from recoveries where id < $1 and phase <> 'queuing'`, [
      firstStampAt(cutoff),
    ]);
    await thinCounts(pool, now, cutoff);
  }

  /** Resolves to the ids of those whose time is up, but which hold too much that has not expired. */
  private async dropSegments(retentions: Retentions, cleanup: Cleanup): Promise<Set<number>> {
    const { pool } = this.database;
    const shortest = retentions.size > 0 ? Math.min(...retentions.values()) : 0;
    const dueBefore = Math.min(Date.now() - shortest, cleanup.settledBefore);
    const due: Measured[] = [];
    for (const segment of await listSegments(pool)) {
      if (segment.ends > dueBefore) break;
      due.push({ ...segment, ...(await measureSegment(pool, segment, retentions)) });
    }
    const staying = new Set(due.map(({ id }) => id));
    for (const run of runsToRewrite(due)) {
      if (cleanup.signal.aborted) break;
      for (const { id } of run) staying.delete(id);
      try {
        await this.database.transaction(({ client }) => rewriteSegments(client, run, retentions));
      } catch (error) {
        // A backup or a long query is in the way. If that lasts, the rows are deleted one by one.
        const message = 'Expired segments of the log were not dropped this time';
        if (this.faults.report(error, message) === 'outage') this.log.warn({ error }, message);
        break;
      }
    }
    return staying;
  }

  private async deleteRows(
    segment: Segment,
    retentions: Retentions,
    cleanup: Cleanup,
  ): Promise<void> {
    const { pool } = this.database;
    const { rows } = await pool.query<{ uid: number }>('select uid::float8 from workspaces');
    let deleted = 0;
    for (let at = 0; at < rows.length; at += WORKSPACES_PER_STATEMENT) {
      const workspaces = rows.slice(at, at + WORKSPACES_PER_STATEMENT).map(({ uid }) => uid);
      deleted += await deleteExpiredRows(pool, { ...cleanup, segment, retentions, workspaces });
    }
    // It is not urgent, and a failure must not bring the whole cleanup round again in a second.
    await compact(pool, segment, deleted).catch((error: unknown) =>
      this.log.warn({ error }, 'The log was not compacted this time'),
    );
  }

  async retentionsInUse(client: ClientBase | Pool): Promise<Retentions> {
    const { rows } = await client.query<{ profile: string }>(PROFILES_IN_USE);
    const used = new Set(rows.map(({ profile }) => profile));
    return new Map([...this.retentions()].filter(([name]) => used.has(name)));
  }

  /** A profile that cannot be compiled has none, so its rows stay. */
  private retentions(): Retentions {
    const { profiles } = this.directory;
    const known = profiles.names().flatMap((name) => profiles.get(name) ?? []);
    return new Map(known.map(({ name, logRetention }) => [name, logRetention]));
  }
}
