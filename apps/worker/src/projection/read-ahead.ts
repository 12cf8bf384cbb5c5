import { EventEmitter, once } from 'node:events';
import { setImmediate as pause } from 'node:timers/promises';
import {
  type Cursor,
  type EventContents,
  type FactBatch,
  type FactEntry,
  type FactLog,
  persist,
} from '@hookjet/broker';
import type { LogCursors } from '@hookjet/delivery-log';
import type { AcceptedEvent, Fact } from '@hookjet/records';
import { Notifier } from '../tasks/notifier';

/** Long enough for a quick delivery's pack and result to meet, too short for a person to notice. */
const GATHER_MS = 50;
/** While rows come this fast it goes on, since a transaction has a cost of its own. */
const FLOOD = { rowsEachTime: 50, times: 10 };
/**
 * Reading stops here until the batch has been taken, which bounds memory when far behind. With much
 * less, a busy process would write large events more slowly than it accepts them.
 */
const FULL_BYTES = 16 * 1024 * 1024;
/** Or here, since packs of one body are small, but each of their deliveries is a row to go through. */
const FULL_ROWS = 25_000;
/** After this long, we ask whether the events that some facts wait for still exist. */
const EVENTS_OVERDUE_MS = 1000;

/** Facts and events of any partitions, each partition's in order, and where they end in each. */
export interface Batch {
  readonly entries: FactEntry[];
  readonly ends: Map<number, Omit<FactBatch, 'entries'>>;
  readonly events: AcceptedEvent[];
  readonly eventEnds: Map<number, Cursor | undefined>;
}

export interface Sources {
  readonly facts: FactLog;
  readonly contents: EventContents;
}

/** How far one partition's events have been read. */
interface EventsRead {
  sequence: number;
  readonly moved: Notifier;
}

export const rowsIn = (fact: Fact | undefined): number =>
  1 + (fact && 'deliveries' in fact ? fact.deliveries.length : 0);

const emptyBatch = (): Batch => ({
  entries: [],
  ends: new Map(),
  events: [],
  eventEnds: new Map(),
});

const eventsNeededBy = ({ fact }: FactEntry): number =>
  (fact?.kind === 'pack' ? fact.eventsThrough : undefined) ?? 0;

/**
 * Gathers the facts and events of many partitions into one batch, while the last one is being written.
 * A fact never comes before the events that it refers to, so no event or delivery is logged without its content.
 */
export class ReadAhead {
  private batch = emptyBatch();
  private bytes = 0;
  private rows = 0;
  private lastTurn = Promise.resolve();
  private readonly arrived = new Notifier();
  private readonly filled = new Notifier();
  private readonly room = new EventEmitter().setMaxListeners(0);

  /** A partition that cannot be read is tried again, and holds up no other. */
  constructor(
    private readonly sources: Sources,
    cursors: Pick<LogCursors, 'start' | 'eventsStart'>,
    private readonly signal: AbortSignal,
    private readonly onFailure: (error: unknown, partition: number) => void,
  ) {
    for (const [partition, cursor] of cursors.start) {
      const after = cursors.eventsStart.get(partition);
      const events = { sequence: after?.sequence ?? 0, moved: new Notifier() };
      const reads = [
        this.followFacts(partition, cursor, events),
        this.followEvents(partition, after, events),
      ];
      for (const read of reads) void this.keepReading(partition, read);
    }
  }

  /** Undefined if nothing came within `timeout`. */
  async take(timeout: number): Promise<Batch | undefined> {
    while (this.batch.ends.size + this.batch.eventEnds.size === 0) {
      if (!(await this.arrived.wait(timeout, this.signal))) return undefined;
    }
    await this.gather();
    const { batch } = this;
    this.batch = emptyBatch();
    this.bytes = this.rows = 0;
    this.room.emit('taken');
    return batch;
  }

  private async gather(): Promise<void> {
    for (let left = FLOOD.times; left > 0 && !this.isFull && !this.signal.aborted; left--) {
      const before = this.rows;
      await this.filled.wait(GATHER_MS, this.signal);
      if (this.rows - before < FLOOD.rowsEachTime) return;
    }
  }

  private get isFull(): boolean {
    return this.bytes >= FULL_BYTES || this.rows >= FULL_ROWS;
  }

  private async keepReading(partition: number, read: () => Promise<void>): Promise<void> {
    // It rejects only when the signal aborts.
    await persist(read, this.signal, (error) => this.onFailure(error, partition)).catch(
      () => undefined,
    );
  }

  private followFacts(
    partition: number,
    after: Cursor | undefined,
    events: EventsRead,
  ): () => Promise<void> {
    const { signal } = this;
    return async () => {
      for await (const { entries, ...end } of this.sources.facts.read(partition, {
        after,
        signal,
      })) {
        await this.reach(partition, events, Math.max(...entries.map(eventsNeededBy)));
        await this.add(() => {
          for (const entry of entries) {
            this.batch.entries.push(entry);
            this.bytes += entry.bytes;
            this.rows += rowsIn(entry.fact);
          }
          this.batch.ends.set(partition, end);
        });
        after = end.cursor;
      }
    };
  }

  private followEvents(
    partition: number,
    after: Cursor | undefined,
    read: EventsRead,
  ): () => Promise<void> {
    const { signal } = this;
    return async () => {
      for await (const each of this.sources.contents.read(partition, { after, signal })) {
        await this.add(() => {
          this.batch.events.push(...each.events);
          this.bytes += each.bytes;
          this.rows += each.events.length;
          this.batch.eventEnds.set(partition, each.cursor);
          read.sequence = each.sequence;
          read.moved.notify();
        });
        after = each.cursor;
      }
    };
  }

  /** Events that were trimmed or lost are not waited for. */
  private async reach(partition: number, read: EventsRead, sequence: number): Promise<void> {
    while (read.sequence < sequence) {
      if (await read.moved.wait(EVENTS_OVERDUE_MS, this.signal)) continue;
      this.signal.throwIfAborted();
      if (!(await this.sources.contents.hasAfter(partition, read.sequence)))
        read.sequence = sequence;
    }
  }

  private async add(toBatch: () => void): Promise<void> {
    // Those that wait are woken in the order in which they came, so each gets its turn.
    while (this.isFull) await once(this.room, 'taken', { signal: this.signal });
    toBatch();
    this.arrived.notify();
    if (this.isFull) this.filled.notify();
    // The next read decodes all that has come, so it gets a turn of the event loop to itself.
    await (this.lastTurn = this.lastTurn.then(() => pause()));
  }
}
