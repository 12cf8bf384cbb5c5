import { FactLog, SetAsideStore, WakeUps } from '@hookjet/broker';
import {
  Expiry,
  FoldWriter,
  isBadFact,
  LogCursor,
  type RebuildLock,
  StartOver,
} from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';
import { Projection } from './projection';
import { ReadAhead } from './read-ahead';

/** A silence this long means that the load is over, and whatever is buffered can be written. */
const QUIET_MS = 250;
/** How soon an idle projector notices that Postgres was restored or its cursor deleted. */
const IDLE_MS = 3000;
const WHILE_REBUILDING_MS = 500;
const EXPIRY_MARGIN_MS = 10_000;

/** Reads FACTS into the log's tables. */
@Injectable()
export class Projector extends BackgroundTask {
  private seen: number | undefined;
  /** A batch that ended here held a bad fact. */
  private carefulThrough = 0;

  constructor(
    private readonly database: Database,
    private readonly facts: FactLog,
    private readonly directory: Directory,
    private readonly writer: FoldWriter,
    private readonly expiry: Expiry,
    private readonly setAside: SetAsideStore,
    private readonly wakeUps: WakeUps,
    log: Log,
  ) {
    super('The delivery log', log);
  }

  async projectThrough(last: number, lock: RebuildLock): Promise<void> {
    const never = new AbortController().signal;
    while ((await this.project(never, last, lock)) !== 'done');
  }

  protected async step(signal: AbortSignal): Promise<number> {
    const end = await this.project(signal, Infinity);
    return end === 'rebuilding' ? WHILE_REBUILDING_MS : 0;
  }

  private async project(
    signal: AbortSignal,
    last: number,
    lock?: RebuildLock,
  ): Promise<'done' | 'again' | 'rebuilding'> {
    await this.directory.loadShared();
    const cursor = await LogCursor.claim(
      this.database.pool,
      async () => this.seen ?? this.facts.lastSequence(),
      lock,
    );
    if (!cursor) {
      this.seen = undefined;
      return 'rebuilding';
    }
    const reading = new AbortController();
    const stop = (): void => reading.abort();
    signal.addEventListener('abort', stop);
    try {
      if (!signal.aborted) await this.follow(cursor, reading.signal, last);
      return 'done';
    } catch (error) {
      if (!(error instanceof StartOver)) throw error;
      this.log.info(`Reading the facts again: ${error.message}`);
      return 'again';
    } finally {
      signal.removeEventListener('abort', stop);
      stop();
    }
  }

  private async follow(cursor: LogCursor, signal: AbortSignal, last: number): Promise<void> {
    const { pool } = this.database;
    const readAhead = new ReadAhead(this.facts.read(cursor.start, signal), signal);
    const projection = new Projection(cursor, {
      database: this.database,
      writer: this.writer,
      nearExpiry: (time) => this.expiry.mayHaveExpired(time - EXPIRY_MARGIN_MS),
      written: ({ endpointUpdates, newlyDead }) => {
        if (endpointUpdates.length || newlyDead.length) this.wakeUps.send('notices');
      },
      setAside: ({ stream, sequence, reason }) => this.setAside.note(stream, sequence, reason),
    });
    while (!signal.aborted && projection.seen < last) {
      const batch = await readAhead
        .take(projection.hasBuffered ? QUIET_MS : IDLE_MS)
        .catch(async (error: unknown) => {
          if (projection.hasBuffered) await projection.flush();
          throw error;
        });
      try {
        if (!batch) await (projection.hasBuffered ? projection.flush() : cursor.check(pool));
        else if (projection.seen < this.carefulThrough) await projection.applyWithCare(batch);
        else await projection.apply(batch);
      } catch (error) {
        if (!isBadFact(error) || this.carefulThrough) throw error;
        this.carefulThrough = batch?.cursor.sequence ?? projection.seen;
        throw new StartOver(`a fact cannot be stored (${error.message})`);
      }
      this.seen = projection.seen;
      if (projection.seen >= this.carefulThrough) this.carefulThrough = 0;
    }
    if (projection.hasBuffered) await projection.flush();
  }
}
