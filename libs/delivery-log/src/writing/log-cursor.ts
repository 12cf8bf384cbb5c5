import { randomUUID } from 'node:crypto';
import type { FactCursor } from '@hookjet/broker';
import { Database } from '@hookjet/storage';
import type { ClientBase, Pool } from 'pg';
import { REBUILD_LOCK, type RebuildLock } from './rebuild-lock';

export interface Place {
  /** Every fact up to here is wholly in the log. */
  readonly resume: FactCursor | undefined;
  /** The last fact read. Only new deliveries that are buffered can be missing up to here. */
  readonly seen: number;
  /** When the last fact read was stored, if more were waiting behind it. */
  readonly behindSince: number | undefined;
}

/** The projector must go back to the stored cursor, and need not wait before it does. */
export class StartOver extends Error {}

const MOVED = 'the cursor was moved by a rebuild, a restore or another projector';

const RESET_CURSOR = `
  insert into log_cursor as old (quiet_through) values ($1)
  on conflict (only_row) do update set
    version = gen_random_uuid(), sequence = 0, time = null, seen = 0, behind_since = null,
    quiet_through = case when old.seen = 0 then $1
      else least($1, greatest(old.seen, old.quiet_through)) end`;

interface CursorRow {
  sequence: string;
  time: string | null;
  quiet_through: string;
}

/** The right to write the log. Each write replaces the version, so a stale writer finds out. */
export class LogCursor {
  private constructor(
    private version: string,
    readonly start: FactCursor | undefined,
    /** Facts up to this one are being replayed: their notices have gone out before. */
    private quietThrough: number,
  ) {}

  /**
   * Undefined during a rebuild, unless it is the caller's. A cursor that is missing was deleted along
   * with the log, so all up to `projectedBefore()` counts as a replay.
   */
  static async claim(
    pool: Pool,
    projectedBefore: () => Promise<number>,
    lock?: RebuildLock,
  ): Promise<LogCursor | undefined> {
    await lock?.confirm();
    if (!(await pool.query('select from log_cursor')).rowCount) {
      await pool.query(
        'insert into log_cursor (quiet_through) values ($1) on conflict do nothing',
        [await projectedBefore()],
      );
    }
    const version = randomUUID();
    const { rows } = await pool.query<CursorRow>(
      `update log_cursor set version = $1 where $3 or pg_try_advisory_xact_lock($2)
       returning sequence, time, quiet_through`,
      [version, REBUILD_LOCK, lock !== undefined],
    );
    const [row] = rows;
    if (!row) return undefined;
    const start = row.time ? { sequence: Number(row.sequence), time: row.time } : undefined;
    return new LogCursor(version, start, Number(row.quiet_through));
  }

  /** Moves it to the start of FACTS, which ends at `last`. */
  static async reset(pool: Pool, last: number): Promise<void> {
    await pool.query(RESET_CURSOR, [last]);
  }

  isReplay(sequence: number): boolean {
    return sequence <= this.quietThrough;
  }

  /** Moves the cursor and does `work` in one transaction. An erasure waits for the row's lock. */
  async advance(
    database: Database,
    { resume, seen, behindSince }: Place,
    work: (client: ClientBase) => Promise<void>,
  ): Promise<void> {
    const version = randomUUID();
    const replayIsOver = resume?.sequence === seen && behindSince === undefined;
    const quietThrough = replayIsOver ? 0 : this.quietThrough;
    await database.transaction(async ({ client }) => {
      // A commit that a crash loses takes the cursor with it, so there is no need to wait for disk.
      const { rowCount } = await client.query(
        `update log_cursor set version = $2, sequence = $3, time = $4, seen = $5,
           behind_since = $6, quiet_through = $7
         where version = $1 returning set_config('synchronous_commit', 'off', true)`,
        [
          this.version,
          version,
          resume?.sequence ?? 0,
          resume?.time,
          seen,
          behindSince,
          quietThrough,
        ],
      );
      if (!rowCount) throw new StartOver(MOVED);
      await work(client);
    });
    this.version = version;
    this.quietThrough = quietThrough;
  }

  async check(pool: Pool): Promise<void> {
    const found = await pool.query('select from log_cursor where version = $1', [this.version]);
    if (!found.rowCount) throw new StartOver(MOVED);
  }
}
