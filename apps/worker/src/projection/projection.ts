import type { FactBatch, FactCursor } from '@hookjet/broker';
import {
  Fold,
  type FoldWriter,
  isBadFact,
  isRepeat,
  type LogCursor,
  oldestTimeIn,
  partsOf,
  type Place,
  WriteBuffer,
} from '@hookjet/delivery-log';
import type { Fact, SetAside } from '@hookjet/records';
import { Database } from '@hookjet/storage';

export interface ProjectionPorts {
  readonly database: Database;
  readonly writer: FoldWriter;
  /** Whether retention could reach a delivery of this age, and take its body, while it is buffered. */
  nearExpiry(time: number): boolean;
  written(fold: Fold): void;
  setAside(message: SetAside): void;
}

const FACTS = 'HOOKJET_FACTS';
/** Assuming that rows are new gains nothing on fewer than this. */
const WORTH_ASSUMING = 50;
/** Repeats come in runs: after a fault, and while events are held to collapse. */
const WARY_MS = 30_000;

interface Numbered {
  readonly sequence: number;
  readonly time: number;
  readonly fact: Fact;
}

/** One unbroken run of batches under one claim on the cursor. After an error it is thrown away. */
export class Projection {
  private readonly buffer = new WriteBuffer();
  private current: FactCursor | undefined;
  private behindSince: number | undefined;
  private waryUntil = 0;

  constructor(
    private readonly cursor: LogCursor,
    private readonly ports: ProjectionPorts,
  ) {
    this.current = cursor.start;
  }

  get hasBuffered(): boolean {
    return this.buffer.rows.size > 0;
  }

  get seen(): number {
    return this.current?.sequence ?? 0;
  }

  async apply(batch: FactBatch): Promise<void> {
    const now = Date.now();
    const fold = this.fold(this.readable(batch));
    if (!this.ports.nearExpiry(oldestTimeIn(fold))) this.buffer.takeFrom(fold, this.current, now);
    this.buffer.releaseInto(fold, now);
    this.moveTo(batch);
    await this.write(fold);
  }

  /** Slower, but gets past bad facts: it narrows each failure down and sets that part aside. */
  async applyWithCare(batch: FactBatch): Promise<void> {
    const failures = new Map<number, string>();
    await this.narrowDown(this.readable(batch), failures, true);
    const messages = [...failures].map(([sequence, reason]) => this.setAside(sequence, reason));
    this.moveTo(batch);
    await this.write(this.fold(messages));
  }

  async flush(): Promise<void> {
    const fold = new Fold();
    this.buffer.releaseInto(fold, Infinity);
    await this.write(fold);
  }

  private async narrowDown(
    facts: readonly Numbered[],
    failures: Map<number, string>,
    whole: boolean,
  ): Promise<void> {
    const [first] = facts;
    if (!first) return;
    try {
      await this.write(this.fold(facts));
    } catch (error) {
      if (!isBadFact(error)) throw error;
      if (facts.length > 1) {
        const half = Math.ceil(facts.length / 2);
        await this.narrowDown(facts.slice(0, half), failures, whole);
        await this.narrowDown(facts.slice(half), failures, whole);
      } else if (whole) {
        failures.set(first.sequence, error.message);
        const parts = partsOf(first.fact).map((fact) => ({ ...first, fact }));
        await this.narrowDown(parts, failures, false);
      }
    }
  }

  private readable({ entries }: FactBatch): Numbered[] {
    return entries.map(({ sequence, time, fact, reason }) =>
      fact ? { sequence, time, fact } : this.setAside(sequence, reason ?? 'unreadable'),
    );
  }

  private setAside(sequence: number, reason: string): Numbered {
    const fact: SetAside = { kind: 'set_aside', stream: FACTS, sequence, reason, at: Date.now() };
    return { sequence, time: fact.at, fact };
  }

  private fold(facts: readonly Numbered[]): Fold {
    const fold = new Fold(this.buffer.rows);
    for (const { sequence, time, fact } of facts)
      fold.add(fact, this.cursor.isReplay(sequence), time);
    return fold;
  }

  private moveTo({ cursor, pending }: FactBatch): void {
    this.current = cursor;
    this.behindSince = pending > 0 ? Date.parse(cursor.time) : undefined;
  }

  private async write(fold: Fold): Promise<void> {
    const { database, writer } = this.ports;
    const place: Place = {
      resume: this.buffer.resumeFrom(this.current),
      seen: this.seen,
      behindSince: this.behindSince,
    };
    // What other stages set aside, they have counted themselves.
    const uncounted = fold.setAside.filter(
      ({ stream, sequence }) => stream === FACTS && !this.cursor.isReplay(sequence),
    );
    const store = (assumeNew: boolean): Promise<void> =>
      this.cursor.advance(database, place, (client) => writer.write(client, fold, assumeNew));
    const rows = fold.deliveries.size + fold.packed.length;
    const assumeNew = rows >= WORTH_ASSUMING && Date.now() > this.waryUntil;
    await store(assumeNew).catch((error: unknown) => {
      if (!assumeNew || !isRepeat(error)) throw error;
      this.waryUntil = Date.now() + WARY_MS;
      return store(false);
    });
    for (const message of uncounted) this.ports.setAside(message);
    this.ports.written(fold);
  }
}
