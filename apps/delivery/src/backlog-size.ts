import type { QueueAddress, QueueSize, Work } from '@hookjet/broker';
import type { Assignment } from './assignment';

/** What an earlier owner queued: the messages after one sequence, through another. */
interface Inherited {
  after: number;
  readonly through: number;
  readonly atMostBytes: number;
  /** While it is being measured: those that were finished before their turn. */
  finished?: Set<number>;
}

/**
 * The bytes in an endpoint's queue. The broker counts them only for a whole partition, and a guess
 * could give up a delivery wrongly, so what an earlier owner left counts only once it is measured.
 */
export class BacklogSize {
  private bytes = 0;
  private inherited?: Inherited;

  constructor(
    private readonly assignment: Assignment,
    private readonly address: QueueAddress,
  ) {}

  inherit({ lastSequence, atMostBytes }: QueueSize): void {
    this.inherited = { after: 0, through: lastSequence, atMostBytes };
    this.measureIfNearCap();
  }

  hasRoomFor(bytes: number): boolean {
    return this.bytes + bytes <= this.assignment.engine.settings.backlogMaxBytes;
  }

  add(bytes: number): void {
    this.bytes += bytes;
    this.measureIfNearCap();
  }

  remove({ sequence, bytes }: Work): void {
    const { inherited } = this;
    if (inherited && sequence > inherited.after && sequence <= inherited.through) {
      inherited.finished?.add(sequence);
    } else {
      this.bytes = Math.max(0, this.bytes - bytes);
    }
  }

  clear(): void {
    this.bytes = 0;
    this.inherited = undefined;
  }

  /** Measuring reads every message, so it begins only when the queue might be half full. */
  private measureIfNearCap(): void {
    const { inherited } = this;
    const { backlogMaxBytes } = this.assignment.engine.settings;
    if (!inherited || inherited.finished) return;
    if (this.bytes + inherited.atMostBytes < backlogMaxBytes / 2) return;
    // It fails only with the lease.
    this.measure(inherited, (inherited.finished = new Set())).catch(() => undefined);
  }

  private async measure(inherited: Inherited, finished: Set<number>): Promise<void> {
    const { engine, lease } = this.assignment;
    for (;;) {
      const next = await engine.streams.queues.sizeAfter(this.address, inherited.after, lease);
      if (this.inherited !== inherited) return;
      if (!next || next.sequence > inherited.through) break;
      if (!finished.delete(next.sequence)) this.bytes += next.bytes;
      inherited.after = next.sequence;
    }
    this.inherited = undefined;
  }
}
