import type { QueueAddress, QueueSize, QueueStream } from '@hookjet/broker';

/** What an earlier owner queued: the messages after one sequence, through another. */
interface Inherited {
  after: number;
  readonly through: number;
  readonly atMostBytes: number;
  /** How many of them are neither finished nor measured. */
  messages: number;
  /** While it is being measured: those that were finished before their turn. */
  finished?: Set<number>;
}

/**
 * The bytes in an endpoint's queue. The broker counts them only for a whole partition, and a guess
 * could give up a delivery wrongly, so what an earlier owner left counts only once it is measured.
 */
export class BacklogSize {
  /** Of one message. Infinite if an earlier owner left any. */
  largest = 0;
  private bytes = 0;
  /** The part of those that is not stored yet. */
  private unstoredBytes = 0;
  private inherited?: Inherited;

  constructor(
    private readonly address: QueueAddress,
    private readonly queues: Pick<QueueStream, 'messageAfter'>,
    private readonly maxBytes: number,
  ) {}

  inherit({ lastSequence, atMostBytes, messages }: QueueSize): void {
    this.inherited = { after: 0, through: lastSequence, atMostBytes, messages };
    this.largest = Infinity;
    this.measureIfNearCap();
  }

  hasRoomFor(bytes: number): boolean {
    return this.bytes + bytes <= this.maxBytes;
  }

  add(bytes: number): void {
    this.bytes += bytes;
    this.unstoredBytes += bytes;
    this.largest = Math.max(this.largest, bytes);
    this.measureIfNearCap();
  }

  noteStored(bytes: number): void {
    this.unstoredBytes -= bytes;
  }

  /** What is stored, with a guess for each message that has not been measured. */
  estimate(bytesEach: number): number {
    const unmeasured = Math.max(0, this.inherited?.messages ?? 0);
    return Math.max(0, this.bytes - this.unstoredBytes) + unmeasured * bytesEach;
  }

  remove(sequence: number, bytes: number): void {
    const { inherited } = this;
    if (inherited && sequence > inherited.after && sequence <= inherited.through) {
      inherited.finished?.add(sequence);
      inherited.messages--;
    } else {
      this.bytes = Math.max(0, this.bytes - bytes);
    }
  }

  clear(): void {
    this.bytes = this.largest = 0;
    this.inherited = undefined;
  }

  /** Measuring reads every message, so it begins only when the queue might be half full. */
  private measureIfNearCap(): void {
    const { inherited } = this;
    if (!inherited || inherited.finished) return;
    if (this.bytes + inherited.atMostBytes < this.maxBytes / 2) return;
    // It fails only with the lease.
    this.measure(inherited, (inherited.finished = new Set())).catch(() => undefined);
  }

  private async measure(inherited: Inherited, finished: Set<number>): Promise<void> {
    for (;;) {
      const next = await this.queues.messageAfter(this.address, inherited.after);
      if (this.inherited !== inherited) return;
      if (!next || next.sequence > inherited.through) break;
      if (!finished.delete(next.sequence)) {
        this.bytes += next.data.length;
        inherited.messages--;
      }
      inherited.after = next.sequence;
    }
    this.inherited = undefined;
  }
}
