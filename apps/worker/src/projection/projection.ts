import { setImmediate as pause } from 'node:timers/promises';
import {
  type FactCursor,
  type FactPosition,
  kindOfStream,
  partitionOfStream,
} from '@hookjet/broker';
import {
  Fold,
  type FoldWriter,
  isBadFact,
  isRepeat,
  LogCursors,
  partsOf,
  type Place,
  WriteBuffer,
  type WriteMode,
} from '@hookjet/delivery-log';
import type { Fact, SetAside } from '@hookjet/records';
import { type Batch, rowsIn } from './read-ahead';

export interface ProjectionPorts {
  readonly writer: FoldWriter;
  /** Whether retention could reach a delivery of this age, and take its body, while it is buffered. */
  nearExpiry(time: number): boolean;
  /** The name of a partition's FACTS. */
  streamOf(partition: number): string;
  written(fold: Fold): void;
  setAside(message: SetAside): void;
}

/** Assuming that rows are new gains nothing on fewer than this. */
const WORTH_ASSUMING = 50;
/** Repeats come in runs: after a fault, and while events are held to collapse. */
const WARY_MS = 30_000;
/** Folding this many takes a few milliseconds, for which nothing else in the process runs. */
const ROWS_PER_TURN = 2500;

type Positions = ReadonlyMap<number, FactCursor | undefined>;

interface Numbered extends FactPosition {
  readonly time: number;
  readonly fact: Fact;
}

/** One unbroken run of batches under one claim on the cursors. After an error it is thrown away. */
export class Projection {
  private readonly buffer = new WriteBuffer<Positions>();
  /** The last fact read, by partition. It is replaced at each batch, so the buffer can keep one. */
  private current: Positions;
  /** Likewise the last event. No buffer holds events' content back. */
  private readonly events: Map<number, FactCursor | undefined>;
  /** Of the partitions that have had a batch. */
  private readonly behindSince = new Map<number, number | undefined>();
  private waryUntil = 0;

  constructor(
    private readonly cursors: LogCursors,
    private readonly ports: ProjectionPorts,
  ) {
    this.current = cursors.start;
    this.events = new Map(cursors.eventsStart);
  }

  get hasBuffered(): boolean {
    return this.buffer.rows.size > 0;
  }

  seen(partition: number): number {
    return this.current.get(partition)?.sequence ?? 0;
  }

  /** Whether it has read each of these partitions up to the given sequence. */
  hasSeen(ends: ReadonlyMap<number, number>): boolean {
    return [...ends].every(([partition, sequence]) => this.seen(partition) >= sequence);
  }

  async apply(batch: Batch): Promise<void> {
    const now = Date.now();
    const fold = await this.fold(this.readable(batch));
    if (!this.ports.nearExpiry(fold.oldestTime)) this.buffer.takeFrom(fold, this.current, now);
    await pause();
    this.buffer.releaseInto(fold, now);
    this.takeEvents(batch, fold);
    this.moveTo(batch);
    await this.write(fold);
  }

  /** Slower, but gets past bad facts: it narrows each failure down and sets that part aside. */
  async applyWithCare(batch: Batch): Promise<void> {
    const contents = new Fold();
    this.takeEvents(batch, contents);
    await this.write(contents);
    const failures: Numbered[] = [];
    await this.narrowDown(this.readable(batch), failures, true);
    this.moveTo(batch);
    await this.write(await this.fold(failures));
  }

  async flush(): Promise<void> {
    const fold = new Fold();
    this.buffer.releaseInto(fold, Infinity);
    await this.write(fold);
  }

  private async narrowDown(
    facts: readonly Numbered[],
    failures: Numbered[],
    whole: boolean,
  ): Promise<void> {
    const [first] = facts;
    if (!first) return;
    try {
      await this.write(await this.fold(facts));
    } catch (error) {
      if (!isBadFact(error)) throw error;
      if (facts.length > 1) {
        const half = Math.ceil(facts.length / 2);
        await this.narrowDown(facts.slice(0, half), failures, whole);
        await this.narrowDown(facts.slice(half), failures, whole);
      } else if (whole) {
        failures.push(this.setAside(first, error.message));
        const parts = partsOf(first.fact).map((fact) => ({ ...first, fact }));
        await this.narrowDown(parts, failures, false);
      }
    }
  }

  private readable({ entries }: Batch): Numbered[] {
    return entries.map(({ fact, reason = 'unreadable', ...place }) =>
      fact ? { ...place, fact } : this.setAside(place, reason),
    );
  }

  private setAside({ partition, sequence }: FactPosition, reason: string): Numbered {
    const stream = this.ports.streamOf(partition);
    const fact: SetAside = { kind: 'set_aside', stream, sequence, reason, at: Date.now() };
    return { partition, sequence, time: fact.at, fact };
  }

  private async fold(facts: readonly Numbered[]): Promise<Fold> {
    const fold = new Fold(this.buffer.rows);
    let rows = 0;
    for (const each of facts) {
      fold.add(each.fact, this.cursors.isReplay(each), each.time);
      if ((rows += rowsIn(each.fact)) < ROWS_PER_TURN) continue;
      rows = 0;
      await pause();
    }
    return fold;
  }

  private takeEvents({ events, eventEnds }: Batch, fold: Fold): void {
    for (const event of events) fold.addContent(event);
    for (const [partition, cursor] of eventEnds) {
      this.events.set(partition, cursor);
      if (!this.behindSince.has(partition)) this.behindSince.set(partition, undefined);
    }
  }

  private moveTo({ ends }: Batch): void {
    const current = new Map(this.current);
    for (const [partition, { cursor, pending }] of ends) {
      current.set(partition, cursor);
      this.behindSince.set(partition, pending > 0 ? Date.parse(cursor.time) : undefined);
    }
    this.current = current;
  }

  private async write(fold: Fold): Promise<void> {
    const resume = this.buffer.resumeFrom(this.current);
    const places = new Map<number, Place>();
    for (const [partition, behindSince] of this.behindSince) {
      places.set(partition, {
        resume: resume.get(partition),
        seen: this.seen(partition),
        behindSince,
        events: this.events.get(partition),
      });
    }
    // What other stages set aside, they have counted themselves.
    const uncounted = fold.setAside.filter(
      ({ stream, sequence }) =>
        kindOfStream(stream) === 'facts' &&
        !this.cursors.isReplay({ partition: partitionOfStream(stream) ?? 0, sequence }),
    );
    const store = (mode: WriteMode): Promise<void> =>
      this.cursors.advance(places, (client) => this.ports.writer.write(client, fold, mode));
    const rows = fold.deliveries.size + fold.packed.length + fold.contents.size;
    const assumeNew = rows >= WORTH_ASSUMING && Date.now() > this.waryUntil;
    await store(assumeNew ? 'new' : 'merge').catch((error: unknown) => {
      if (!assumeNew || !isRepeat(error)) throw error;
      this.waryUntil = Date.now() + WARY_MS;
      return store('merge');
    });
    for (const message of uncounted) this.ports.setAside(message);
    this.ports.written(fold);
  }
}
