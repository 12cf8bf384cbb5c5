import { Broker } from '@hookjet/broker';
import { ScrubRounds } from '@hookjet/delivery-log';
import { Settings } from '@hookjet/settings';
import { Log, Metrics } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { BackgroundTask } from '../tasks/background-task';
import { ScrubSteps } from './scrub-steps';

/** Delivery forgets a request to renew a queue unless it is repeated. */
const LONGEST_PAUSE_MS = 20_000;
/** A round can read all of a partition's history, so erasures gather between rounds. */
const REST = { intervals: 10, timesItsLength: 4, longestMs: 4 * 3_600_000 };

/** Takes erased events' content, and deleted workspaces', off NATS's disk. */
@Injectable()
export class Scrubbing extends BackgroundTask {
  private restsUntil = 0;

  constructor(
    private readonly broker: Broker,
    private readonly rounds: ScrubRounds,
    private readonly steps: ScrubSteps,
    private readonly settings: Settings,
    metrics: Metrics,
    log: Log,
  ) {
    super('Scrubbing', log);
    let oldest: number | undefined;
    let reading: Promise<void> | undefined;
    const age: Gauge = new Gauge({
      name: 'hookjet_unscrubbed_seconds',
      help: "How long ago the oldest content was erased that may still be on NATS's disk.",
      registers: [metrics.registry],
      collect: (): void => {
        // A scrape must not wait for Postgres, so it gets the reading that the last one asked for.
        reading ??= rounds
          .oldestTime()
          .then(
            (time) => void (oldest = time),
            () => undefined,
          )
          .finally(() => (reading = undefined));
        age.set(oldest ? (Date.now() - oldest) / 1000 : 0);
      },
    });
  }

  protected async step(signal: AbortSignal): Promise<number> {
    if (Date.now() >= this.restsUntil && (await this.rounds.oldestTime()))
      await this.beginRounds(signal);
    for (const round of await this.rounds.list()) {
      await this.apart(round.partition, () => this.steps.advance(round, signal), signal);
    }
    return Math.min(this.settings.retentionInterval, LONGEST_PAUSE_MS);
  }

  private async beginRounds(signal: AbortSignal): Promise<void> {
    const startedAt = Date.now();
    let hasBegun = false;
    for (let partition = 0; partition < this.broker.partitions; partition++) {
      const begin = async (): Promise<void> => {
        const due = await this.steps.due(partition);
        hasBegun ||= !!due;
        if (due) await this.steps.begin(partition, due, signal);
      };
      await this.apart(partition, begin, signal);
    }
    if (!hasBegun) return;
    const rest = Math.max(
      REST.intervals * this.settings.retentionInterval,
      REST.timesItsLength * (Date.now() - startedAt),
    );
    this.restsUntil = Date.now() + Math.min(rest, REST.longestMs);
  }

  /** One partition that cannot be scrubbed holds up no other. */
  private async apart(
    partition: number,
    work: () => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (signal.aborted || !this.broker.connected) throw error;
      this.faults.report(error, 'A partition was not scrubbed this time', { partition });
    }
  }
}
