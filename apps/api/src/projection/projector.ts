import { Injectable } from '@nestjs/common';
import { FactLog, SetAsideStore } from '@hookjet/broker';
import { Directory } from '@hookjet/directory';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Chore } from '../log/chore';
import { Expiry } from '../retention/expiry';
import { isBadFact } from './bad-facts';
import type { Fold } from './fold';
import { FoldWriter } from './fold-writer';
import { Inbox } from './inbox';
import { StartOver, LogCursor } from './log-cursor';
import { Projection } from './projection';
import type { RebuildLock } from './rebuild-lock';

/** A silence this long means that the load is over, and whatever is held can be written. */
const QUIET_MS = 250;
/** How soon an idle projector notices that Postgres was restored or its cursor deleted. */
const IDLE_MS = 3000;
const WHILE_REBUILDING_MS = 500;
const EXPIRY_MARGIN_MS = 10_000;

/** Reads FACTS into the log's tables. */
@Injectable()
export class Projector extends Chore {
  /** Called after each commit. */
  onWritten: (fold: Fold) => void = () => undefined;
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
    const inbox = new Inbox(this.facts.read(cursor.start, signal), signal);
    const projection = new Projection(cursor, {
      pool,
      writer: this.writer,
      nearExpiry: (time) => this.expiry.mayHaveExpired(time - EXPIRY_MARGIN_MS),
      written: (fold) => this.onWritten(fold),
      setAside: ({ stream, sequence, reason }) => this.setAside.note(stream, sequence, reason),
    });
    while (!signal.aborted && projection.seen < last) {
      const batch = await inbox
        .take(projection.holds ? QUIET_MS : IDLE_MS)
        .catch(async (error: unknown) => {
          if (projection.holds) await projection.release();
          throw error;
        });
      try {
        if (!batch) await (projection.holds ? projection.release() : cursor.check(pool));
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
    if (projection.holds) await projection.release();
  }
}
