import { setTimeout as sleep } from 'node:timers/promises';
import type { FactBatch, FactCursor, FactEntry } from '@hookjet/broker';
import { Notifier } from '../tasks/notifier';

/** Long enough for a quick delivery's pack and result to meet, too short for a person to notice. */
const GATHER_MS = 50;
/** Reading stops here until the batch has been taken, which bounds memory when far behind. */
const FULL_BYTES = 4 * 1024 * 1024;
const UNTIL_TAKEN_MS = 60_000;

/** Gathers facts while the last batch is being written. */
export class ReadAhead {
  private entries: FactEntry[] = [];
  private latest: { cursor: FactCursor; pending: number } | undefined;
  private bytes = 0;
  private failure: Error | undefined;
  private readonly arrived = new Notifier();
  private readonly taken = new Notifier();

  constructor(
    batches: AsyncIterable<FactBatch>,
    private readonly signal: AbortSignal,
  ) {
    this.fill(batches).catch((error: Error) => {
      this.failure = error;
      this.arrived.notify();
    });
  }

  /** Undefined if nothing came within `timeout`. What came before a failure is taken first. */
  async take(timeout: number): Promise<FactBatch | undefined> {
    while (!this.latest && !this.failure) {
      if (!(await this.arrived.wait(timeout, this.signal))) return undefined;
    }
    if (this.failure && !this.latest) throw this.failure;
    if (this.bytes < FULL_BYTES) await sleep(GATHER_MS);
    const batch = this.latest && { entries: this.entries, ...this.latest };
    this.entries = [];
    this.latest = undefined;
    this.bytes = 0;
    this.taken.notify();
    return batch;
  }

  private async fill(batches: AsyncIterable<FactBatch>): Promise<void> {
    for await (const { entries, cursor, pending } of batches) {
      for (const entry of entries) {
        this.entries.push(entry);
        this.bytes += entry.bytes;
      }
      this.latest = { cursor, pending };
      this.arrived.notify();
      while (this.bytes >= FULL_BYTES && !this.signal.aborted) {
        await this.taken.wait(UNTIL_TAKEN_MS, this.signal);
      }
    }
  }
}
