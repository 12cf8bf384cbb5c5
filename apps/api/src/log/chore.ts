import type { Log } from '@hookjet/telemetry';
import { Bell } from './bell';

const AFTER_FAILURE_MS = 1000;

/** Background work that is done in steps, and tried again whatever goes wrong. */
export abstract class Chore {
  private readonly bell = new Bell();

  protected constructor(
    private readonly title: string,
    protected readonly log: Log,
  ) {}

  /** Resolves with how long to rest before the next step. */
  protected abstract step(signal: AbortSignal): Promise<number>;

  wake(): void {
    this.bell.ring();
  }

  async run(signal: AbortSignal): Promise<void> {
    let failing = false;
    while (!signal.aborted) {
      let rest = AFTER_FAILURE_MS;
      try {
        rest = await this.step(signal);
        if (failing) this.log.info(`${this.title} works again`);
        failing = false;
      } catch (error) {
        if (!failing && !signal.aborted) this.log.warn({ error }, `${this.title} has to wait`);
        failing = true;
      }
      if (rest > 0) await this.bell.wait(rest, signal);
    }
  }
}
