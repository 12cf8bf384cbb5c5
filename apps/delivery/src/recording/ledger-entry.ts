import type { FinishedPart, LedgerLine } from '@hookjet/broker';
import type { EndpointUid, Stamp } from '@hookjet/records';

/** How many unfinished deliveries a queue's message has. */
export interface MessageCount {
  readonly sequence: number;
  readonly deliveries: number;
}

interface Recount {
  /** The messages after one sequence, through another, have yet to be counted. */
  after: number;
  readonly through: number;
  /** What the entry's surplus has for the messages that were inherited. */
  guess: number;
  /** Those that were finished before their turn, and may still be seen. */
  readonly gone: Set<number>;
}

interface Listener {
  changed(): void;
  finished(endpoint: EndpointUid, part: FinishedPart): void;
}

const NONE: readonly number[] = [];

/** What the broker cannot say of one queue: how many deliveries share its messages, and which are finished. */
export class LedgerEntry {
  /** Set until STATE lists the queue. */
  listing?: Promise<void>;
  /** It dips below 0 if a message is worked on before its write is confirmed. */
  private balance = 0;
  private isInDoubt = false;
  private readonly parts = new Map<number, FinishedPart>();
  private counting?: Recount;
  /** The sequences of the last write that was confirmed, and of the last message that a recount covers. */
  private lastStored = 0;
  private recountedThrough = 0;

  constructor(
    private readonly endpoint: EndpointUid,
    private readonly ledger: Listener,
    inherited?: LedgerLine,
  ) {
    if (!inherited) return;
    this.balance = inherited.surplus;
    this.isInDoubt = !inherited.isExact;
    for (const part of inherited.finished ?? []) this.parts.set(part.sequence, part);
  }

  get surplus(): number {
    return Math.max(0, this.balance);
  }

  get isBlank(): boolean {
    return this.balance === 0 && this.parts.size === 0 && !this.isInDoubt;
  }

  doubt(): void {
    this.isInDoubt = true;
  }

  lineOf(isLast: boolean): LedgerLine {
    const finished = [...this.parts.values()].map((part) => ({
      ...part,
      indexes: [...part.indexes],
    }));
    return {
      endpoint: this.endpoint,
      surplus: this.surplus,
      isExact: (isLast && !this.isInDoubt) || undefined,
      finished: finished.length > 0 ? finished : undefined,
    };
  }

  finishedIn(sequence: number, stamp: Stamp): readonly number[] {
    const part = this.parts.get(sequence);
    return part?.stamp === stamp ? part.indexes : NONE;
  }

  noteStored({ sequence, deliveries }: MessageCount): void {
    this.lastStored = Math.max(this.lastStored, sequence);
    if (sequence > this.recountedThrough) this.balance += deliveries - 1;
    this.ledger.changed();
  }

  /** For any delivery of a shared message but the last. */
  noteFinished(sequence: number, stamp: Stamp, index: number): void {
    const part = this.parts.get(sequence);
    if (part?.stamp === stamp) part.indexes.push(index);
    else this.parts.set(sequence, { sequence, stamp, indexes: [index] });
    this.reduce(sequence, 1);
    this.ledger.finished(this.endpoint, { sequence, stamp, indexes: [index] });
  }

  noteGone({ sequence, deliveries }: MessageCount): void {
    this.parts.delete(sequence);
    this.reduce(sequence, deliveries - 1);
    this.uncounted(sequence)?.gone.add(sequence);
  }

  /** As after a crash, counts the messages that were left. The queue may be worked on meanwhile. */
  async recountIfInDoubt(
    lastSequence: number,
    countAfter: (sequence: number) => Promise<MessageCount | undefined>,
  ): Promise<void> {
    if (!this.isInDoubt || this.counting) return;
    const through = (this.recountedThrough = Math.max(lastSequence, this.lastStored));
    const counting = (this.counting = { after: 0, through, guess: this.balance, gone: new Set() });
    let counted = 0;
    for (;;) {
      const next = await countAfter(counting.after);
      if (!next || next.sequence > through) break;
      if (!counting.gone.delete(next.sequence)) counted += next.deliveries - 1;
      counting.after = next.sequence;
    }
    this.balance += counted - counting.guess;
    this.counting = undefined;
    this.isInDoubt = false;
    this.ledger.changed();
  }

  private reduce(sequence: number, by: number): void {
    this.balance -= by;
    const counting = this.uncounted(sequence);
    if (counting) counting.guess -= by;
    this.ledger.changed();
  }

  private uncounted(sequence: number): Recount | undefined {
    const { counting } = this;
    const isAhead = counting && sequence > counting.after && sequence <= counting.through;
    return isAhead ? counting : undefined;
  }
}
