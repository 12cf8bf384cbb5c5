import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { EventContents, FactLog, SetAsideStore, WakeUps } from '@hookjet/broker';
import { Expiry, FoldWriter, isBadFact, LogCursors, StartOver } from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';
import { Projection } from './projection';
import { type Batch, ReadAhead } from './read-ahead';

/** A silence this long means that the load is over, and whatever is buffered can be written. */
const QUIET_MS = 250;
/** How soon an idle projector notices that Postgres was restored or its cursor deleted. */
const IDLE_MS = 3000;
const EXPIRY_MARGIN_MS = 10_000;
/** Leases come and go in bunches, and each start makes a consumer for every partition. */
const SETTLE_MS = 20;

/**
 * Reads FACTS and EVENTS into the log's tables. All the partitions that this worker holds share each
 * transaction, so it starts afresh from the stored cursors whenever one comes or goes.
 */
@Injectable()
export class Projector extends BackgroundTask {
  private readonly partitions = new Set<number>();
  private active: { stop: AbortController; ended: Promise<unknown> } | undefined;
  /** How far each partition had been written, in case its cursor is deleted. */
  private readonly seen = new Map<number, number>();
  /** A batch that ended at these sequences held a bad fact. */
  private readonly carefulThrough = new Map<number, number>();

  constructor(
    private readonly database: Database,
    private readonly facts: FactLog,
    private readonly contents: EventContents,
    private readonly directory: Directory,
    private readonly writer: FoldWriter,
    private readonly expiry: Expiry,
    private readonly setAside: SetAsideStore,
    private readonly wakeUps: WakeUps,
    log: Log,
  ) {
    super('The delivery log', log);
  }

  add(partition: number): void {
    this.partitions.add(partition);
    void this.restart();
  }

  /** Resolves once nothing more is written for it. */
  async remove(partition: number): Promise<void> {
    this.partitions.delete(partition);
    await this.restart();
    this.seen.delete(partition);
    this.carefulThrough.delete(partition);
  }

  /** Resolves once what it has in hand is written. */
  async restart(): Promise<void> {
    this.active?.stop.abort();
    this.wake();
    await this.active?.ended.catch(() => undefined);
  }

  protected async step(): Promise<number> {
    await sleep(SETTLE_MS);
    if (this.partitions.size === 0) return IDLE_MS;
    const stop = new AbortController();
    const ended = this.project([...this.partitions], stop);
    this.active = { stop, ended };
    await ended;
    return 0;
  }

  private async project(partitions: readonly number[], stop: AbortController): Promise<void> {
    setMaxListeners(0, stop.signal);
    try {
      const cursors = await this.claim(partitions);
      if (!stop.signal.aborted) await this.follow(cursors, stop.signal);
    } catch (error) {
      if (!(error instanceof StartOver)) throw error;
      this.log.info(`Reading the facts again: ${error.message}`);
    } finally {
      stop.abort();
    }
  }

  private async claim(partitions: readonly number[]): Promise<LogCursors> {
    await this.directory.loadShared();
    const projectedBefore = async (partition: number): Promise<number> =>
      this.seen.get(partition) ?? this.facts.lastSequence(partition);
    const cursors = await LogCursors.claim(this.database, partitions, projectedBefore);
    for (const [partition, stored] of cursors.start) {
      const verified = stored && (await this.facts.verify(partition, stored));
      if (verified !== stored) await cursors.rewind(partition, verified);
    }
    return cursors;
  }

  private async follow(cursors: LogCursors, signal: AbortSignal): Promise<void> {
    const sources = { facts: this.facts, contents: this.contents };
    const readAhead = new ReadAhead(sources, cursors, signal, (error, partition) => {
      this.faults.report(error, 'The delivery log is held up', { partition });
    });
    const projection = new Projection(cursors, {
      writer: this.writer,
      nearExpiry: (time) => this.expiry.mayHaveExpired(time - EXPIRY_MARGIN_MS),
      streamOf: (partition) => this.facts.streamOf(partition),
      written: ({ endpointUpdates, newlyDead }) => {
        if (endpointUpdates.length || newlyDead.length) this.wakeUps.send('notices');
      },
      setAside: ({ stream, sequence, reason }) => this.setAside.note(stream, sequence, reason),
    });
    while (!signal.aborted) {
      const batch = await readAhead.take(projection.hasBuffered ? QUIET_MS : IDLE_MS);
      await this.write(projection, cursors, batch);
    }
    if (projection.hasBuffered) await this.write(projection, cursors, undefined);
  }

  private async write(
    projection: Projection,
    cursors: LogCursors,
    batch: Batch | undefined,
  ): Promise<void> {
    const isCareful = this.carefulThrough.size > 0;
    try {
      if (!batch) await (projection.hasBuffered ? projection.flush() : cursors.check());
      else if (isCareful) await projection.applyWithCare(batch);
      else await projection.apply(batch);
    } catch (error) {
      if (!isBadFact(error) || isCareful) throw error;
      for (const partition of cursors.start.keys()) {
        const end = batch?.ends.get(partition)?.cursor.sequence ?? projection.seen(partition);
        this.carefulThrough.set(partition, end);
      }
      throw new StartOver(`a fact cannot be stored (${error.message})`);
    }
    for (const partition of cursors.start.keys())
      this.seen.set(partition, projection.seen(partition));
    if (projection.hasSeen(this.carefulThrough)) this.carefulThrough.clear();
  }
}
