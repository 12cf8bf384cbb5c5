import { randomUUID } from 'node:crypto';
import type { Cursor, FactPosition } from '@hookjet/broker';
import { Database } from '@hookjet/storage';
import type { ClientBase } from 'pg';

/** How far the log has come in one partition. */
export interface Place {
  /** Every fact up to here is wholly in the log. */
  readonly resume: Cursor | undefined;
  /** The last fact read. Only new deliveries that are being buffered can be missing up to here. */
  readonly seen: number;
  /** When the last fact read was stored, if more were waiting behind it. */
  readonly behindSince: number | undefined;
  /** The content of every event up to here in EVENTS is in the log. */
  readonly events: Cursor | undefined;
}

/** The projector must go back to the stored cursors, and need not wait before it does. */
export class StartOver extends Error {}

const MOVED = 'a cursor was moved by a restore or another worker';

/** Whoever locks several cursors does so in this order, which rules out a deadlock. */
const locked = (condition: string): string =>
  `(select partition from log_cursors where ${condition} order by partition for update)`;

const CLAIM = `
  update log_cursors set version = $2
  where partition in ${locked('partition = any($1)')}
  returning partition, sequence::float8, time, quiet_through::float8,
    events_sequence::float8, events_time`;

const PLACE = 'sequence, time, seen, behind_since, quiet_through, events_sequence, events_time';

/**
 * `$3` has the new places by partition, and a cursor that it lacks stays. A commit that a crash
 * loses takes the cursors with it, so there is no need to wait for disk.
 */
const MOVE = `
  update log_cursors c set version = $2, (${PLACE}) =
    (select ${PLACE} from jsonb_populate_record(c, $3::jsonb -> c.partition::text))
  where partition in ${locked('version = $1')}
  returning set_config('synchronous_commit', 'off', true)`;

interface CursorRow {
  partition: number;
  sequence: number;
  time: string | null;
  quiet_through: number;
  events_sequence: number;
  events_time: string | null;
}

const cursorOf = (sequence: number, time: string | null): Cursor | undefined =>
  time ? { sequence, time } : undefined;

/**
 * The right to write the log for some partitions. Each write replaces their version, so a stale
 * writer finds out.
 */
export class LogCursors {
  /** Where each partition stood when it was claimed. */
  readonly start = new Map<number, Cursor | undefined>();
  readonly eventsStart = new Map<number, Cursor | undefined>();
  /** Facts up to these are being replayed: their notices have gone out before. */
  private readonly quietThrough = new Map<number, number>();

  private constructor(
    private readonly database: Database,
    private version: string,
    rows: CursorRow[],
  ) {
    for (const { partition, sequence, time, quiet_through, events_sequence, events_time } of rows) {
      this.start.set(partition, cursorOf(sequence, time));
      this.eventsStart.set(partition, cursorOf(events_sequence, events_time));
      this.quietThrough.set(partition, quiet_through);
    }
  }

  /** A cursor that is missing was deleted with the log, so all up to `projectedBefore` is a replay. */
  static async claim(
    database: Database,
    partitions: readonly number[],
    projectedBefore: (partition: number) => Promise<number>,
  ): Promise<LogCursors> {
    const { pool } = database;
    const stored = await pool.query<{ partition: number }>('select partition from log_cursors');
    const known = new Set(stored.rows.map(({ partition }) => partition));
    for (const partition of partitions.filter((each) => !known.has(each))) {
      await pool.query(
        'insert into log_cursors (partition, quiet_through) values ($1, $2) on conflict do nothing',
        [partition, await projectedBefore(partition)],
      );
    }
    const version = randomUUID();
    const { rows } = await pool.query<CursorRow>(CLAIM, [partitions, version]);
    if (rows.length !== partitions.length) throw new StartOver(MOVED);
    return new LogCursors(database, version, rows);
  }

  isReplay({ partition, sequence }: FactPosition): boolean {
    return sequence <= (this.quietThrough.get(partition) ?? 0);
  }

  /** Moves the given cursors and does `work`, in one transaction. An erasure waits for its locks. */
  async advance(
    places: ReadonlyMap<number, Place>,
    work: (client: ClientBase) => Promise<void>,
  ): Promise<void> {
    const version = randomUUID();
    const rows = [...places].map(([partition, { resume, seen, behindSince, events }]) => {
      const replayIsOver = resume?.sequence === seen && behindSince === undefined;
      return {
        partition,
        sequence: resume?.sequence ?? 0,
        time: resume?.time ?? null,
        seen,
        behind_since: behindSince ?? null,
        events_sequence: events?.sequence ?? 0,
        events_time: events?.time ?? null,
        quiet_through: replayIsOver ? 0 : (this.quietThrough.get(partition) ?? 0),
      };
    });
    const moves = Object.fromEntries(rows.map((row) => [row.partition, row]));
    await this.database.transaction(async ({ client }) => {
      const { rowCount } = await client.query(MOVE, [this.version, version, moves]);
      if (rowCount !== this.start.size) throw new StartOver(MOVED);
      await work(client);
    });
    this.version = version;
    for (const row of rows) this.quietThrough.set(row.partition, row.quiet_through);
  }

  /** Starts a partition elsewhere, since its stream is no longer the one that its cursor was in. */
  async rewind(partition: number, cursor: Cursor | undefined): Promise<void> {
    this.quietThrough.set(partition, 0);
    const events = this.eventsStart.get(partition);
    const place = { resume: cursor, seen: cursor?.sequence ?? 0, behindSince: undefined, events };
    await this.advance(new Map([[partition, place]]), () => Promise.resolve());
    this.start.set(partition, cursor);
  }

  async check(): Promise<void> {
    const { pool } = this.database;
    const found = await pool.query('select from log_cursors where version = $1', [this.version]);
    if (found.rowCount !== this.start.size) throw new StartOver(MOVED);
  }
}
