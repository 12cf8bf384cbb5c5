import { EventEmitter, once } from 'node:events';
import { setImmediate as pause, setTimeout as sleep } from 'node:timers/promises';
import { type FactBatch, type FactCursor, type FactEntry, FactLog, persist } from '@hookjet/broker';
import type { Fact } from '@hookjet/records';
import { Notifier } from '../tasks/notifier';

/** Long enough for a quick delivery's pack and result to meet, too short for a person to notice. */
const GATHER_MS = 50;
/** Reading stops here until the batch has been taken, which bounds memory when far behind. */
const FULL_BYTES = 4 * 1024 * 1024;
/** Or here, since packs of one body are small, but each of their deliveries is a row to go through. */
const FULL_ROWS = 25_000;

/** Facts of any partitions, each partition's in order, and where they end in each. */
export interface Batch {
  readonly entries: FactEntry[];
  readonly ends: Map<number, Omit<FactBatch, 'entries'>>;
}

export const rowsIn = (fact: Fact | undefined): number =>
  1 + (fact && 'deliveries' in fact ? fact.deliveries.length : 0);

const emptyBatch = (): Batch => ({ entries: [], ends: new Map() });

/** Gathers the facts of many partitions into one batch, while the last one is being written. */
export class ReadAhead {
  private batch = emptyBatch();
  private bytes = 0;
  private rows = 0;
  private lastTurn = Promise.resolve();
  private failure: Error | undefined;
  private readonly arrived = new Notifier();
  private readonly room = new EventEmitter().setMaxListeners(0);

  /** A partition that cannot be read is tried again, and holds up no other, unless `onFailure` throws. */
  constructor(
    private readonly facts: FactLog,
    start: ReadonlyMap<number, FactCursor | undefined>,
    private readonly signal: AbortSignal,
    private readonly onFailure: (error: unknown, partition: number) => void,
  ) {
    for (const [partition, cursor] of start) {
      this.follow(partition, cursor).catch((error: Error) => {
        if (!signal.aborted) this.failure = error;
        this.arrived.notify();
      });
    }
  }

  /** Undefined if nothing came within `timeout`. */
  async take(timeout: number): Promise<Batch | undefined> {
    while (this.batch.ends.size === 0) {
      if (this.failure) throw this.failure;
      if (!(await this.arrived.wait(timeout, this.signal))) return undefined;
    }
    if (!this.isFull) await sleep(GATHER_MS);
    const { batch } = this;
    this.batch = emptyBatch();
    this.bytes = this.rows = 0;
    this.room.emit('taken');
    return batch;
  }

  private get isFull(): boolean {
    return this.bytes >= FULL_BYTES || this.rows >= FULL_ROWS;
  }

  private follow(partition: number, after: FactCursor | undefined): Promise<void> {
    const { signal } = this;
    const read = async (): Promise<void> => {
      for await (const { entries, ...end } of this.facts.read(partition, after, signal)) {
        // Those that wait are woken in the order in which they came, so each gets its turn.
        while (this.isFull) await once(this.room, 'taken', { signal });
        for (const entry of entries) {
          this.batch.entries.push(entry);
          this.bytes += entry.bytes;
          this.rows += rowsIn(entry.fact);
        }
        this.batch.ends.set(partition, end);
        after = end.cursor;
        this.arrived.notify();
        // The next read decodes all that has come, so it gets a turn of the event loop to itself.
        await (this.lastTurn = this.lastTurn.then(() => pause()));
      }
    };
    return persist(read, signal, (error) => this.onFailure(error, partition));
  }
}
