import { setTimeout as sleep } from 'node:timers/promises';

/** What reading one small message costs: 500 of them go in a second, or 2 MB of larger ones. */
export const READ_MS = 2;
const BYTES_PER_READ = 4096;
const ROWS_PER_READ = 100;
/** Shorter rests are saved up, since each costs a timer. */
const LEAST_REST_MS = 50;

/** One rate limit for all audits, however many run. */
export class Pace {
  private freeAt = 0;

  afterRead(bytes: number, signal: AbortSignal): Promise<void> {
    return this.spend(Math.max(1, bytes / BYTES_PER_READ), signal);
  }

  afterQuery(rows: number, signal: AbortSignal): Promise<void> {
    return this.spend(1 + rows / ROWS_PER_READ, signal);
  }

  private async spend(reads: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const now = performance.now();
    this.freeAt = Math.max(this.freeAt, now) + reads * READ_MS;
    if (this.freeAt - now >= LEAST_REST_MS) await sleep(this.freeAt - now, undefined, { signal });
  }
}
