import { Inject } from '@nestjs/common';
import { pauseAfter } from '@hookjet/broker';
import { Faults, type Log } from '@hookjet/telemetry';
import { Notifier } from './notifier';

const AFTER_FAILURE_MS = 1000;

/** Background work that is done in steps, and tried again whatever goes wrong. */
export abstract class BackgroundTask {
  @Inject(Faults) protected readonly faults!: Faults;
  private readonly wakeUp = new Notifier();

  protected constructor(
    private readonly title: string,
    protected readonly log: Log,
  ) {}

  /** Resolves with how long to rest before the next step. */
  protected abstract step(signal: AbortSignal): Promise<number>;

  wake(): void {
    this.wakeUp.notify();
  }

  async run(signal: AbortSignal): Promise<void> {
    let failures = 0;
    while (!signal.aborted) {
      let rest: number;
      try {
        rest = await this.step(signal);
        if (failures > 0) this.log.info(`${this.title} works again`);
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        const isOutage = this.faults.report(error, `${this.title} is held up`) === 'outage';
        if (isOutage && failures === 0) this.log.warn({ error }, `${this.title} has to wait`);
        rest = Math.max(AFTER_FAILURE_MS, pauseAfter(error, ++failures));
      }
      if (rest > 0) await this.wakeUp.wait(rest, signal);
    }
  }
}
